const WEEKEND = [0, 6];

/** Salaries are paid on the month's last weekday. */
export async function handler({ year, month }) {
  const day = new Date(Date.UTC(year, month, 0));
  while (WEEKEND.includes(day.getUTCDay())) day.setUTCDate(day.getUTCDate() - 1);
  return { payday: day.toISOString().slice(0, 10) };
}
