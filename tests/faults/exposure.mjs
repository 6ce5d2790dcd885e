import { TYPES } from "../../dist/local/resources/types.js";
import { Store } from "../../dist/local/store.js";

const CALLERS = ["anyone", "IAM", "app", "partner"];

function admittedBy({ authorizerType, authorizerConfiguration }) {
  if (authorizerType === "NONE") return CALLERS;
  return authorizerType === "AWS_IAM" ? ["IAM"] : authorizerConfiguration.customJwtAuthorizer.allowedClients;
}

/** Who gets as far as which tool, as sentences such as "partner reaches refunds". */
function reachIn(store) {
  return store.ofType(TYPES.target).flatMap(({ state: { name, gatewayIdentifier } }) => {
    const gateway = store.get(TYPES.gateway, gatewayIdentifier);
    return admittedBy(gateway.state).map((caller) => `${caller} reaches ${name}`);
  });
}

/** Replays the cloud's record of an update, and gives each reach that neither the old nor the new stack has. */
export function exposuresIn(record, oldStore, newStore) {
  const allowed = new Set([...reachIn(oldStore), ...reachIn(newStore)]);
  const exposures = new Set();
  const store = new Store(oldStore.place);
  for (const { put, remove } of record.map((line) => JSON.parse(line))) {
    if (put) store.put(put);
    if (remove) store.remove(remove.type, remove.id);
    for (const reach of reachIn(store)) if (!allowed.has(reach)) exposures.add(reach);
  }
  return [...exposures];
}
