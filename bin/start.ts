import { startCommand } from '../cli/dev/start';

void startCommand().parseAsync();
