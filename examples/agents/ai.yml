service: concierge

functions:
  rooms:
    handler: rooms.handler
    path: handlers

ai:
  tools:
    rooms:
      function: rooms
      toolSchema:
        - name: find_room
          description: Says where a room of the hotel is.
          inputSchema:
            type: object
            properties:
              room: { type: string }
            required: [room]

  gateways:
    guests:
      tools: [rooms]
    # The agent's role is not allowed to call this one.
    staff:
      tools: [rooms]

  memory:
    guests:
      expiration: 90
      strategies: [userPreference, summary]

  agents:
    concierge:
      path: agent
      gateway: guests
      memory: guests
      models: [us.amazon.nova-pro-v1:0]
      browser: false
      codeInterpreter: false
      logs: { retentionInDays: 30 }
      endpoints:
        - name: live
