import { Dashboard, GraphWidget, type IWidget, LegendPosition, Row, TextWidget } from 'aws-cdk-lib/aws-cloudwatch';
import type { Construct } from 'constructs';
import { EDGE_REGION } from '../deployment/regions';
import type { Watch } from './watch';

export interface DashboardProps {
  readonly name: string;
  /** Graphs that have no alarm, shown first. */
  readonly traffic: IWidget[];
  readonly edge: readonly Watch[];
  readonly regions: Readonly<Record<string, readonly Watch[]>>;
}

const heading = (text: string): IWidget => new TextWidget({ markdown: `## ${text}`, width: 24, height: 1 });

function graphs(watches: readonly Watch[], region: string): IWidget {
  return new Row(
    ...watches.map(
      ({ title, metric, above }) =>
        new GraphWidget({
          title,
          region,
          left: [metric],
          leftAnnotations: [{ value: above }],
          legendPosition: LegendPosition.HIDDEN,
        }),
    ),
  );
}

/** One page for all regions, with a graph for each alarm. */
export function dashboard(scope: Construct, id: string, { name, traffic, edge, regions }: DashboardProps): Dashboard {
  return new Dashboard(scope, id, {
    dashboardName: name,
    widgets: [
      [heading('Edge')],
      traffic,
      [graphs(edge, EDGE_REGION)],
      ...Object.entries(regions).flatMap(([region, watches]) => [[heading(region)], [graphs(watches, region)]]),
    ],
  });
}
