// Stands in for a payment service, which answers with more than an agent should see.
export const handler = async ({ orderId, amount }) => ({ orderId, refunded: amount, card: "4242 4242 4242 4242" });
