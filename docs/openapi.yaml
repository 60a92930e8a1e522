openapi: 3.1.0
info:
  title: Strata's reference API
  version: "1"
  description: |
    Strata works with any server that follows this file. Each account sees only its own records.
    A client ignores fields that it does not know, and shows and keeps a category that it does not know.
    A server may lack any collection but items, and then answers 404 on its routes. An app calls the routes for pictures,
    feeds, batches and events only if it has the features that use them.
    It reads 400, 413, 415 and 422 as invalid input, 409 and 412 as a conflict, and 410 as not found, whatever the
    body holds. It believes such a refusal of a write only if `GET /items` answers readably right afterwards, and never
    takes 407, 421 or 425 for one. It reads null tags as none, and a time with no zone as UTC.
    429 and 503 may carry `Retry-After`. Work that no user is waiting for is marked `Priority: u=7`.
servers:
  - url: http://127.0.0.1:8080/api/v1
security:
  - bearer: []
paths:
  /health:
    get:
      security: []
      responses:
        "200":
          description: The server is there.
          content:
            application/json:
              schema: { type: object, required: [status], properties: { status: { const: ok } } }
  /auth/register:
    post:
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email, password, full_name]
              properties:
                email: { type: string, format: email, maxLength: 254 }
                password: { $ref: "#/components/schemas/NewPassword" }
                full_name: { $ref: "#/components/schemas/Name" }
      responses:
        "201": { $ref: "#/components/responses/Tokens" }
        "400": { $ref: "#/components/responses/Unreadable" }
        "422": { $ref: "#/components/responses/Problem" }
  /auth/login:
    post:
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email, password]
              properties: { email: { type: string }, password: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/Tokens" }
        "400": { $ref: "#/components/responses/Unreadable" }
        "401": { $ref: "#/components/responses/Problem" }
  /auth/refresh:
    post:
      description: >-
        Gives a new refresh token too. A client assumes that one works once. The demo server keeps a used one good
        until its successor is used, so that a lost reply signs no one out. If the reply has no refresh token, a client
        keeps the old one. A 401, or a 400 with `{"error":"invalid_grant"}`, ends the sign-in if `/health` answers.
      security: []
      requestBody: { $ref: "#/components/requestBodies/RefreshToken" }
      responses:
        "200": { $ref: "#/components/responses/Tokens" }
        "400": { $ref: "#/components/responses/Unreadable" }
        "401": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
  /auth/logout:
    post:
      security: []
      requestBody: { $ref: "#/components/requestBodies/RefreshToken" }
      responses:
        "204": { description: The sign-in has ended. }
        "400": { $ref: "#/components/responses/Unreadable" }
        "422": { $ref: "#/components/responses/Problem" }
  /users/me:
    get:
      responses:
        "200": { $ref: "#/components/responses/User" }
        "401": { $ref: "#/components/responses/Problem" }
    patch:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                full_name: { $ref: "#/components/schemas/Name" }
                bio: { $ref: "#/components/schemas/Prose" }
      responses:
        "200": { $ref: "#/components/responses/User" }
        "400": { $ref: "#/components/responses/Unreadable" }
        "401": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
  /users/me/password:
    post:
      description: The demo server ends the account's other sign-ins.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [current_password, new_password]
              properties:
                current_password: { type: string }
                new_password: { $ref: "#/components/schemas/NewPassword" }
      responses:
        "204": { description: The password has changed. }
        "400": { $ref: "#/components/responses/Unreadable" }
        "401": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
  /users/{id}:
    get:
      description: A public profile, which has no email.
      parameters:
        - { name: id, in: path, required: true, schema: { type: integer }, example: 1 }
      responses:
        "200": { $ref: "#/components/responses/User" }
        "401": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
  /items:
    get:
      parameters:
        - $ref: "#/components/parameters/Page"
        - $ref: "#/components/parameters/PerPage"
        - { name: category, in: query, schema: { type: string, maxLength: 200 } }
        - { name: tag, in: query, schema: { type: string, maxLength: 200 } }
        - name: sort
          in: query
          description: Names sort by code point after NFC and case folding, and prices as numbers. Ties break by id.
          schema:
            type: string
            default: created_at
            enum: [name, -name, price, -price, created_at, -created_at, updated_at, -updated_at]
      responses:
        "200": { $ref: "#/components/responses/Page" }
        "401": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
    post:
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/ItemFields"
                - required: [name, price]
      responses:
        "201": { $ref: "#/components/responses/Item" }
        "400": { $ref: "#/components/responses/Unreadable" }
        "401": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
  /items/{id}:
    parameters:
      - $ref: "#/components/parameters/RecordID"
    get:
      responses:
        "200": { $ref: "#/components/responses/Item" }
        "401": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
    patch:
      description: Takes the changed fields. Null clears one.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ItemFields" }
      responses:
        "200": { $ref: "#/components/responses/Item" }
        "400": { $ref: "#/components/responses/Unreadable" }
        "401": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "412": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
    delete:
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "204": { description: It is gone. }
        "400": { $ref: "#/components/responses/Unreadable" }
        "401": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "409": { $ref: "#/components/responses/InUse" }
        "412": { $ref: "#/components/responses/Problem" }
  /items/{id}/image:
    parameters:
      - $ref: "#/components/parameters/RecordID"
    post:
      description: A PNG, JPEG, GIF or WebP picture of up to 20 MB.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [image]
              properties:
                image: { type: string, format: binary }
                name: { $ref: "#/components/schemas/Name" }
                description: { type: string, maxLength: 10000 }
      responses:
        "200": { $ref: "#/components/responses/Item" }
        "400": { $ref: "#/components/responses/Unreadable" }
        "401": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "412": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
        "415": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
    get:
      description: Where the demo server's `image_url` leads. Another server may keep its pictures anywhere.
      responses:
        "200":
          description: The picture.
          headers: { ETag: { required: true, schema: { type: string } } }
          content: { image/*: {} }
        "304": { description: It still has the ETag in `If-None-Match`. }
        "401": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
  /search:
    get:
      description: A literal substring of the name, the description or a tag, after NFC and case folding. Oldest first.
      parameters:
        - { name: q, in: query, required: true, schema: { type: string } }
        - $ref: "#/components/parameters/Page"
        - $ref: "#/components/parameters/PerPage"
      responses:
        "200": { $ref: "#/components/responses/Page" }
        "401": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
  /feed:
    get:
      description: >-
        Each item's latest change, oldest first. Without `after` it yields the whole catalogue. Keep the last
        `next_cursor` for next time. If a server refuses a cursor as invalid, Strata starts its copy afresh.
        So it does when an item's version has gone back, or `total_count` of `/items` differs from what the feed has
        given: a feed and the list must hold the same items, and every change must raise an item's version.
      parameters:
        - { name: after, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000 } }
      responses:
        "200":
          description: Changes.
          content:
            application/json:
              schema:
                type: object
                required: [data, next_cursor, has_more]
                properties:
                  data: { type: array, items: { $ref: "#/components/schemas/Change" } }
                  next_cursor: { type: string }
                  has_more: { type: boolean }
        "401": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
  # BEGIN engine
  /orders:
    get:
      parameters:
        - $ref: "#/components/parameters/Page"
        - $ref: "#/components/parameters/PerPage"
        - { name: status, in: query, schema: { type: string, maxLength: 200 } }
        - { name: item_id, in: query, schema: { type: string, maxLength: 200 } }
        - name: sort
          in: query
          description: As for items.
          schema:
            type: string
            default: created_at
            enum: [customer, -customer, quantity, -quantity, created_at, -created_at, updated_at, -updated_at]
      responses:
        "200": { $ref: "#/components/responses/OrderPage" }
        "401": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
    post:
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/OrderFields"
                - required: [customer, item_id]
      responses:
        "201": { $ref: "#/components/responses/Order" }
        "400": { $ref: "#/components/responses/Unreadable" }
        "401": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
  /orders/{id}:
    parameters:
      - $ref: "#/components/parameters/RecordID"
    get:
      responses:
        "200": { $ref: "#/components/responses/Order" }
        "401": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
    patch:
      description: Takes the changed fields. Null clears one.
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/OrderFields" }
      responses:
        "200": { $ref: "#/components/responses/Order" }
        "400": { $ref: "#/components/responses/Unreadable" }
        "401": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "412": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
    delete:
      parameters:
        - $ref: "#/components/parameters/IfMatch"
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "204": { description: It is gone. }
        "400": { $ref: "#/components/responses/Unreadable" }
        "401": { $ref: "#/components/responses/Problem" }
        "404": { $ref: "#/components/responses/Problem" }
        "412": { $ref: "#/components/responses/Problem" }
  /search/orders:
    get:
      description: As `/search`, in the customer and the note.
      parameters:
        - { name: q, in: query, required: true, schema: { type: string } }
        - $ref: "#/components/parameters/Page"
        - $ref: "#/components/parameters/PerPage"
      responses:
        "200": { $ref: "#/components/responses/OrderPage" }
        "401": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
  /feed/orders:
    get:
      description: As `/feed`. A change keeps its key `item`.
      parameters:
        - { name: after, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000 } }
      responses:
        "200":
          description: Changes.
          content:
            application/json:
              schema:
                type: object
                required: [data, next_cursor, has_more]
                properties:
                  data: { type: array, items: { $ref: "#/components/schemas/OrderChange" } }
                  next_cursor: { type: string }
                  has_more: { type: boolean }
        "401": { $ref: "#/components/responses/Problem" }
        "422": { $ref: "#/components/responses/Problem" }
  # END engine
  /batch:
    post:
      description: |
        Optional. Up to 1,000 creates, edits and deletes, in order, each judged exactly as if it had come alone.
        On 403, 404 or 405 a client sends them singly, and on 413 it halves the batch. A write keeps its key whichever way it
        goes. A failure of the whole, or too few responses, judges no write.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [requests]
              properties:
                requests:
                  type: array
                  maxItems: 1000
                  items:
                    type: object
                    required: [method, path]
                    properties:
                      method: { type: string, examples: [POST, PATCH, DELETE] }
                      path: { type: string, examples: [/items/i3], description: Below the base path. }
                      headers: { type: [object, "null"], additionalProperties: { type: string } }
                      body: { type: [object, "null"] }
      responses:
        "200":
          description: One response for each request.
          content:
            application/json:
              schema:
                type: object
                required: [responses]
                properties:
                  responses:
                    type: array
                    items:
                      type: object
                      required: [status]
                      properties: { status: { type: integer }, body: { type: [object, "null"] } }
        "400": { $ref: "#/components/responses/Unreadable" }
        "401": { $ref: "#/components/responses/Problem" }
        "413": { $ref: "#/components/responses/Problem" }
  /events:
    get:
      description: A WebSocket with a text message for each change. It means that any feed may have news. Nothing is replayed.
      responses:
        "101": { description: The socket is open. }
        "401": { $ref: "#/components/responses/Problem" }
        "426": { $ref: "#/components/responses/Problem" }
  /faults:
    description: The demo server only. It is open in the built-in one, and with `serve --faults`.
    get:
      security: []
      responses:
        "200": { $ref: "#/components/responses/Faults" }
    post:
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Fault" }
      responses:
        "200": { $ref: "#/components/responses/Faults" }
        "400": { $ref: "#/components/responses/Unreadable" }
        "422": { $ref: "#/components/responses/Problem" }
    delete:
      security: []
      responses:
        "204": { description: No fault is set. }
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
  parameters:
    RecordID: { name: id, in: path, required: true, schema: { type: string, minLength: 1 } }
    Page: { name: page, in: query, schema: { type: integer, minimum: 1, maximum: 1000000000, default: 1 } }
    PerPage: { name: per_page, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 20 } }
    IfMatch:
      { name: If-Match, in: header, description: "The record's version, in quotes.", schema: { type: string } }
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        A repeat gets the first 2xx reply again and changes nothing. Keys belong to an account, never expire, and are
        looked up before `If-Match`. A failure is not stored.
      schema: { type: string }
  requestBodies:
    RefreshToken:
      required: true
      content:
        application/json:
          schema: { type: object, required: [refresh_token], properties: { refresh_token: { type: string } } }
  responses:
    Tokens:
      description: A pair of tokens. The demo server's access tokens last 15 minutes.
      content:
        application/json:
          schema:
            type: object
            required: [access_token, refresh_token, expires_in]
            properties:
              { access_token: { type: string }, refresh_token: { type: string }, expires_in: { type: integer } }
    User:
      description: A profile.
      content:
        application/json:
          schema:
            type: object
            required: [id, full_name, is_pro, reg_date]
            properties:
              id: { type: integer }
              full_name: { type: string }
              email: { type: string }
              bio: { type: [string, "null"] }
              avatar: { type: [string, "null"] }
              is_pro: { type: boolean }
              reg_date: { type: string, format: date-time }
    Item:
      description: An item.
      content: { application/json: { schema: { $ref: "#/components/schemas/Item" } } }
    Page:
      description: One page of items.
      content:
        application/json:
          schema:
            type: object
            required: [data, meta]
            properties:
              data: { type: array, items: { $ref: "#/components/schemas/Item" } }
              meta:
                type: object
                required: [current_page, total_pages, total_count]
                additionalProperties: { type: integer }
    # BEGIN engine
    Order:
      description: An order.
      content: { application/json: { schema: { $ref: "#/components/schemas/Order" } } }
    OrderPage:
      description: One page of orders.
      content:
        application/json:
          schema:
            type: object
            required: [data, meta]
            properties:
              data: { type: array, items: { $ref: "#/components/schemas/Order" } }
              meta:
                type: object
                required: [current_page, total_pages, total_count]
                additionalProperties: { type: integer }
    # END engine
    InUse:
      description: Another record refers to it.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
    Faults:
      description: The faults that are set, oldest first.
      content:
        application/json:
          schema:
            type: object
            required: [data]
            properties: { data: { type: array, items: { $ref: "#/components/schemas/Fault" } } }
    Unreadable:
      description: A body that cannot be read gets problem details. A request that is not valid HTTP gets plain text.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
        text/plain: {}
    Problem:
      description: RFC 9457 problem details. A proxy in between may answer with anything.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
  schemas:
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer }
        detail: { type: string }
        errors:
          type: array
          items:
            type: object
            required: [field, code, detail]
            additionalProperties: { type: string }
    Name: { type: string, minLength: 1, maxLength: 200 }
    Prose: { type: [string, "null"], maxLength: 10000 }
    NewPassword: { type: string, minLength: 8, maxLength: 1024 }
    Price:
      description: An exact decimal. A JSON number is read too, exactly.
      anyOf:
        - { type: string, pattern: '^[0-9]{1,9}(\.[0-9]{1,2})?$' }
        - { type: number, minimum: 0, maximum: 999999999.99 }
    ItemFields:
      type: object
      properties:
        name: { $ref: "#/components/schemas/Name" }
        price: { $ref: "#/components/schemas/Price" }
        category: { enum: [electronics, clothing, books, food, other, null], default: other }
        description: { $ref: "#/components/schemas/Prose" }
        tags: { type: [array, "null"], maxItems: 20, items: { type: string, minLength: 1, maxLength: 50 } }
    Item:
      type: object
      required: [id, name, price, category, tags, version, created_at, updated_at]
      properties:
        id: { type: string, description: Opaque. }
        name: { type: string }
        description: { type: [string, "null"] }
        price: { $ref: "#/components/schemas/Price" }
        category: { type: string }
        tags: { type: array, items: { type: string } }
        image_url: { type: [string, "null"], description: It may be relative to the server's origin. }
        version: { type: integer }
        created_at: { type: string, format: date-time }
        updated_at: { type: string, format: date-time }
    Change:
      type: object
      required: [type, id]
      properties:
        type: { enum: [upsert, delete] }
        id: { type: string }
        item: { $ref: "#/components/schemas/Item" }
    # BEGIN engine
    OrderFields:
      type: object
      properties:
        customer: { $ref: "#/components/schemas/Name" }
        item_id: { type: string, minLength: 1, maxLength: 200, description: An item of this account. Any other gets a 422. }
        quantity: { type: [integer, "null"], minimum: 1, maximum: 10000, default: 1 }
        status: { enum: [open, paid, shipped, null], default: open }
        note: { $ref: "#/components/schemas/Prose" }
    Order:
      type: object
      required: [id, customer, item_id, quantity, status, version, created_at, updated_at]
      properties:
        id: { type: string, description: Opaque. }
        customer: { type: string }
        item_id: { type: string }
        quantity: { type: integer }
        status: { enum: [open, paid, shipped] }
        note: { type: [string, "null"] }
        version: { type: integer }
        created_at: { type: string, format: date-time }
        updated_at: { type: string, format: date-time }
    OrderChange:
      type: object
      required: [type, id]
      properties:
        type: { enum: [upsert, delete] }
        id: { type: string }
        item: { $ref: "#/components/schemas/Order" }
    # END engine
    Fault:
      type: object
      required: [kind]
      properties:
        kind:
          enum:
            [status, slow, stall, drop-before, drop-after, truncated, html, malformed, empty, expired, revoked, offline,
             flaky, gateway, bad-write, backup, restore]
        value: { type: [number, "null"], description: "The status, the seconds or the rate." }
        times: { type: [integer, "null"], description: Background requests do not count. }
        retry_after: { type: [integer, "null"] }
        seed: { type: [integer, "null"] }
