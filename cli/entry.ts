// The bundle's entry point. It is the library when imported, and the command when run directly.
export * from '../library/library';

if (require.main === module) void import('./main').then(({ main }) => main(process.argv));
