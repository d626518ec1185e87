export { VARIABLE_NAME, variablesIn } from './variables';
