import Ajv from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { openApiDocument } from '../../core/api/openapi';

/** Clients may meet new fields, but ours must all be documented. */
const closed = (_key, value) =>
  value?.properties && !('additionalProperties' in value) ? { ...value, additionalProperties: false } : value;
const document = JSON.parse(JSON.stringify(openApiDocument('https://short.example'), closed));

const ajv = addFormats(new Ajv({ strict: false })).addSchema(document, 'openapi');

function operationFor(method, target) {
  const path = target.split('?')[0];
  const fits = (template) => new RegExp(`^${template.replace(/{\w+}/g, '[^/]+')}$`).test(path);
  const templates = [path, ...Object.keys(document.paths).filter((each) => each !== '/{short_code}' && fits(each))];
  return templates.map((template) => document.paths[template]?.[method.toLowerCase()]).find(Boolean);
}

/** Throws unless the OpenAPI document describes this answer. */
export function checkAgainstOpenApi(method, path, { status, headers, body, text }) {
  const operation = operationFor(method, path);
  // CloudFront and API Gateway answer some requests themselves.
  const fromService = status < 400 || headers['cache-control'] === 'no-store';
  if (!operation || !fromService) return;

  const fail = (fault) => {
    throw new Error(`${method} ${path} answered ${status}, ${fault}: ${text.slice(0, 300)}`);
  };
  const described = operation.responses[status] ?? fail('which the OpenAPI document does not list');
  for (const name of Object.keys(described.headers ?? {})) if (!headers[name.toLowerCase()]) fail(`without ${name}`);
  if (!described.content) return text === '' || fail('with a body');

  const { schema } = described.content[headers['content-type']] ?? fail(`as ${headers['content-type']}`);
  if (schema?.$ref && !ajv.validate(`openapi${schema.$ref}`, body)) fail(ajv.errorsText());
  if (status >= 400 && !described.description.split(', ').includes(body.code))
    fail('with a code that is not listed for it');
}
