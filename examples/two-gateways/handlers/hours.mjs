export async function handler({ day }) {
  return { day, open: day.toLowerCase() === "sunday" ? "closed" : "09:00-18:00" };
}
