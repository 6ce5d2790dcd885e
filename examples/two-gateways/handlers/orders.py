ORDERS = {1001: "shipped", 1002: "being packed"}


def handler(event, context):
    return {"number": event["number"], "status": ORDERS.get(event["number"], "unknown")}
