import { App, type AppProps, Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { propsFromContext } from './context';
import { UrlShortener } from './url-shortener';

/** This repository's own app: one deployment, set up by the `shortstack` object of the CDK context. */
export function shortstackApp(props?: AppProps): App {
  const app = new App(props);
  new UrlShortener(app, 'Shortstack', propsFromContext(app.node.tryGetContext('shortstack')));
  Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
  return app;
}
