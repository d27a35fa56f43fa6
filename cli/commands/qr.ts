import { extname } from 'node:path';
import { type Command, Option } from 'commander';
import { type ApiFlags, apiCommand, connect } from '../connection';
import { CliError } from '../exit';
import { codeOf, LINK_ARGUMENT } from '../links';
import { print, printJson, write } from '../output';
import { saveFile } from '../output-file';

const FORMATS = ['svg', 'png'] as const;
type Format = (typeof FORMATS)[number];

interface QrFlags extends ApiFlags {
  output?: string;
  format?: Format;
}

function formatOf({ output, format }: QrFlags): Format {
  const named = FORMATS.find((each) => extname(output ?? '').toLowerCase() === `.${each}`);
  if (format && named && format !== named) throw new CliError(`--format is ${format}, but the file is a .${named}.`);
  if (output && !format && !named) throw new CliError("End the file's name in .svg or .png, or give --format.");
  return format ?? named ?? 'svg';
}

/** Its colours are set, because not every scanner reads the negative that a dark terminal would show. */
async function draw(shortUrl: string): Promise<void> {
  const { generate } = await import('lean-qr');
  const code = generate(shortUrl);
  const span = Array.from({ length: code.size + 8 }, (_, index) => index - 4);
  const cell = (x: number, y: number) => ' ▀▄█'[Number(code.get(x, y)) + 2 * Number(code.get(x, y + 1))];
  const rows = span.filter((y) => y % 2 === 0).map((y) => span.map((x) => cell(x, y)).join(''));
  await write(rows.map((row) => `\x1b[30;107m${row}\x1b[0m\n`).join(''));
  await print(shortUrl);
}

async function qr(typed: string, flags: QrFlags): Promise<void> {
  const file = flags.output === '-' ? undefined : flags.output;
  const format = formatOf({ ...flags, output: file });
  const onScreen = !file && !flags.json && process.stdout.isTTY;
  if (onScreen && format === 'png') throw new CliError('A terminal cannot show a PNG. Give --output FILE.');

  const client = connect(flags);
  const short_code = await codeOf(typed, client, flags);
  if (onScreen && !flags.format) return draw((await client.getUrl(short_code)).short_url);
  const image = Buffer.from(await (await client.getQr(short_code, { format })).arrayBuffer());
  if (file) await saveFile(file, [image]);
  if (flags.json) await printJson({ short_code, format, ...(file ? { file } : { base64: image.toString('base64') }) });
  else if (!file) await write(image);
}

export function qrCommand(): Command {
  return apiCommand('qr', "Draw a link's QR code, or save it", ['shortstack qr sale', 'shortstack qr sale -o sale.png'])
    .argument('<link>', LINK_ARGUMENT)
    .option('-o, --output <file>', 'the file to write')
    .addOption(new Option('--format <name>', "the default is the file's, or svg in a pipe").choices(FORMATS))
    .action(qr);
}
