// One bundle is the library when it is imported, and the command when it is run.
export * from '../library/library';

if (require.main === module) void import('./main').then(({ main }) => main(process.argv));
