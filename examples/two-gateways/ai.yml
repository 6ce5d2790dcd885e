# Anyone may ask for opening hours. Only callers that IAM allows may look at orders.
service: bookshop

functions:
  hours:
    handler: handlers/hours.handler
  orders:
    handler: handlers/orders.handler
    runtime: python3.13

ai:
  tags:
    team: storefront

  tools:
    hours:
      function: hours
      toolSchema:
        - name: opening_hours
          description: Tells when the shop is open on a day of the week.
          inputSchema:
            type: object
            properties:
              day: { type: string, description: The day's English name. }
            required: [day]
    orders:
      function: orders
      toolSchema:
        - name: order_status
          description: Tells where an order is.
          inputSchema:
            type: object
            properties:
              number: { type: integer, description: The order's number. }
            required: [number]

  gateways:
    public:
      authorizer: NONE
      tools: [hours]
    staff:
      authorizer: AWS_IAM
      protocol:
        instructions: Ask for the order's number before looking it up.
        searchType: SEMANTIC
      tools: [hours, orders]

  agents:
    clerk:
      path: agent
      gateway: public
