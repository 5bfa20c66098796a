import type { SourcesView } from "../../service/service.ts";
import { count, printable } from "../../text/phrases.ts";
import { usePolled, useTitle } from "../hooks.ts";
import { Empty, Indexing, Problem, Warnings } from "../parts.tsx";

export const modelName = (model: string) => (model === "quote" ? "No language model: the sources’ own words" : model);

export function Sources() {
  useTitle("Sources");
  const { data, error } = usePolled<SourcesView>("/sources");
  return (
    <>
      <h1>Sources</h1>
      <p class="muted">{data ? modelName(data.model) : !error && "Starting the servers…"}</p>
      {error?.status !== 0 && <Problem error={error} />}
      {data?.indexing && <Indexing {...data.indexing} />}
      {data?.servers.length === 0 && <NoSources />}
      {!!data?.servers.length && (
        <ul class="rows">
          {data.servers.map(({ alias, tools, reads, outage }) => (
            <li key={alias} class="row">
              <div>
                <strong>{alias}</strong>
                <small>
                  {outage ? printable(outage) : `${count(reads, "read")}, ${count(tools - reads, "action")}`}
                </small>
              </div>
              <span class={`badge ${outage ? "bad" : "good"}`}>{outage ? "Down" : "Ready"}</span>
            </li>
          ))}
        </ul>
      )}
      <Warnings title="Could not be read" lines={data?.gaps ?? []} />
      <Warnings title="Left out" lines={data?.skipped ?? []} tone="" />
    </>
  );
}

export function NoSources() {
  return (
    <Empty title="No sources yet">
      Start again with <code>warrant serve --docs FOLDER</code>, or write a config with <code>warrant init</code>.
    </Empty>
  );
}
