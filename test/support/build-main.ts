import { build } from '../../build/prepare.mjs';

export const setup = () => build(['main']);
