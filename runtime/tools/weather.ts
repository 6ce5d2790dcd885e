import { randomInt } from "node:crypto";

const EXAMPLES = new Map<string, [condition: string, celsius: number]>([
  ["beijing", ["Sunny", 25]],
  ["shanghai", ["Cloudy", 22]],
  ["guangzhou", ["Rainy", 28]],
  ["shenzhen", ["Partly cloudy", 29]],
  ["chengdu", ["Windy", 20]],
  ["hangzhou", ["Snowy", -2]],
  ["wuhan", ["Humid", 26]],
  ["chongqing", ["Hazy", 30]],
  ["xi'an", ["Cool", 18]],
  ["nanjing", ["Hot", 32]],
]);

export function cityWeather({ city }: { city: string }): string {
  const name = city.trim().toLowerCase();
  const example = EXAMPLES.get(name);
  return example ? `${example[0]}, ${example[1]}°C` : `Weather information not found for ${name}`;
}

export function locationWeather(): string {
  const conditions = [...EXAMPLES.values()].map(([condition]) => condition);
  return `${conditions[randomInt(conditions.length)]}, ${randomInt(-10, 41)}°C`;
}
