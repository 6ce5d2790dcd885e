const PRICES = new Map([
  ["espresso", 2.5],
  ["latte", 3.8],
]);

// The gateway passes a tool's arguments as the event.
export async function handler({ item }: { item: string }): Promise<object> {
  const price = PRICES.get(item.toLowerCase());
  return price ? { item, price, currency: "EUR" } : { error: `We sell ${[...PRICES.keys()].join(" and ")}.` };
}
