openapi: 3.0.3
info: { title: Tickets, version: "1" }
servers:
  - url: https://tickets.example.com
security:
  - key: []
paths:
  /tickets/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string } }
    get:
      operationId: getTicket
      summary: Reads a ticket and its messages.
      responses:
        "200": { description: The ticket. }
    delete:
      operationId: closeTicket
      summary: Closes a ticket.
      responses:
        "200": { description: The closed ticket. }
components:
  securitySchemes:
    key: { type: apiKey, in: header, name: X-Api-Key }
