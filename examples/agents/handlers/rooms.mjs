const FLOORS = { spa: "the basement", bar: "the roof" };

export const handler = async ({ room }) => ({ room, place: FLOORS[room] ?? "the ground floor" });
