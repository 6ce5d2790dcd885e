openapi: 3.0.3
info:
  title: Weather
  version: 1.0
servers:
  - url: https://weather.example.com/v1
security:
  - apiKey: []
paths:
  /forecasts/{city}:
    get:
      operationId: getForecast
      tags: [forecasts]
      summary: The weather in a city over the next days.
      parameters:
        - { name: city, in: path, required: true, schema: { type: string } }
        - { name: days, in: query, schema: { type: integer, minimum: 1, maximum: 10, default: 3 } }
      responses:
        200:
          description: One entry for each day.
  /stations/{id}:
    delete:
      operationId: removeStation
      tags: [admin]
      summary: Takes a weather station out of service.
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        204:
          description: The station is gone.
components:
  securitySchemes:
    apiKey: { type: apiKey, in: header, name: X-API-Key }
