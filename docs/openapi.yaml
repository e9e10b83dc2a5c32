openapi: 3.1.0
info:
  title: Headgate
  version: 0.2.0
  description: >
    Each summary ends with the role that may call it; an operator may call all but an admin's. A field that a route does not
    know is refused, and so is an empty or null one, unless its type says otherwise. Every route that changes something
    takes an Idempotency-Key, and the field dry_run, with which it answers and changes nothing. A 2xx answer to a change means that it is on disk.
security:
  - token: []
paths:
  /v1/builds:
    post:
      summary: Request a build, or join the waiting one of its branch (submitter)
      parameters:
        - {name: Idempotency-Key, in: header, description: A repeat returns the same build, schema: {type: string, maxLength: 255}}
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Request'}}}}
      responses:
        '202': {description: The build, content: {application/json: {schema: {$ref: '#/components/schemas/Build'}}}}
        default: {$ref: '#/components/responses/Refused'}
    get:
      summary: List live and past builds, newest first; a Link header gives the next page (viewer)
      parameters:
        - {name: site, in: query, schema: {type: string}}
        - {name: team, in: query, schema: {type: string}}
        - {name: state, in: query, schema: {$ref: '#/components/schemas/StateFilter'}}
        - {name: source, in: query, schema: {$ref: '#/components/schemas/Source'}}
        - {$ref: '#/components/parameters/before'}
        - {$ref: '#/components/parameters/limit'}
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Build'}}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/builds/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: Read a build (any role)
      responses:
        '200': {description: The build, content: {application/json: {schema: {$ref: '#/components/schemas/Build'}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/builds/{id}/log:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: Read a part of a build's log (operator; a viewer with logs; a submitter, of its own requests)
      parameters:
        - {name: offset, in: query, schema: {type: integer, default: 0}}
      responses:
        '200': {description: Plain text; the header Next-Offset says where to go on}
        default: {$ref: '#/components/responses/Refused'}
  /v1/builds/{id}/move-to-front:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: Move a build to the front (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/builds/move-to-front:
    post:
      summary: Move several builds to the front (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Selection'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/builds/{id}/start-now:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: Start a build over caps, gates and pauses; needs a reason (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/builds/start-now:
    post:
      summary: Start several builds over caps, gates and pauses; needs a reason (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Selection'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/builds/{id}/cancel:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: Cancel a build (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/builds/cancel:
    post:
      summary: Cancel several builds (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Selection'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/builds/{id}/retry:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: Retry a build (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/builds/retry:
    post:
      summary: Retry several builds (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Selection'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/builds/{id}/release:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: End a build as an error without the back end's word; needs a reason (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/builds/release:
    post:
      summary: End several builds as an error without the back end's word; needs a reason (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Selection'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/status:
    get:
      summary: The leader, the load, limits, gates, back ends, controls and troubles (viewer)
      responses:
        '200': {description: The status, content: {application/json: {schema: {$ref: '#/components/schemas/Status'}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/limits:
    get:
      summary: List the limits, and where each comes from (viewer)
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {type: object}}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/limits/{name}:
    parameters: [{name: name, in: path, required: true, schema: {enum: [global_cap, site_cap, backend_cap, bulk_share, gate_rate, build_timeout, handoff_timeout, keep_free, self_protection, waiting_limit]}}]
    post:
      summary: Set, override or reset a limit (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/LimitChange'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/pause:
    post:
      summary: Pause (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Pause'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/resume:
    post:
      summary: End a pause or a drain (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Resume'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/drain:
    post:
      summary: Drain to idle or, with per_hour, work off a backlog (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Drain'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/controls:
    get:
      summary: List the controls in force (viewer)
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Control'}}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/controls/{id}/end:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: End a control (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/End'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/controls/{id}/extend:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: Put a control's end later (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Extension'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/teams:
    get:
      summary: List the teams (viewer)
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Team'}}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/windows:
    get:
      summary: List the planned windows (viewer)
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Window'}}}}}
        default: {$ref: '#/components/responses/Refused'}
    post:
      summary: Plan a window (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/NewWindow'}}}}
      responses:
        '201': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/windows/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    delete:
      summary: Remove a window, and end it if it is open (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/audit:
    get:
      summary: List the audit log, newest first (viewer)
      parameters:
        - {$ref: '#/components/parameters/before'}
        - {$ref: '#/components/parameters/limit'}
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/AuditEntry'}}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/audit/{id}/undo:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: Reverse a change (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/timeline:
    get:
      summary: Export an incident report (viewer)
      parameters:
        - {name: for, in: query, description: How much from its start on; by default until now, schema: {type: string}}
        - {name: since, in: query, schema: {type: string, default: 4h}}
        - {name: format, in: query, schema: {enum: [markdown, csv]}}
      responses:
        '200': {description: Markdown or CSV}
        default: {$ref: '#/components/responses/Refused'}
  /v1/usage:
    get:
      summary: Sum up the builds that ended lately, the most builder time first (viewer)
      parameters:
        - {name: since, in: query, schema: {type: string, default: 7d}}
        - {name: by, in: query, schema: {enum: [team, site, source], default: team}}
      responses:
        '200': {description: 'Rows of name, builds, failed, the totals builder_s and wait_s, mean_wait_s and longest_wait_s'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/deliveries:
    get:
      summary: List webhook deliveries, newest first (viewer)
      parameters:
        - {$ref: '#/components/parameters/limit'}
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Delivery'}}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/gates:
    get:
      summary: List the gates, with their use and backlog (viewer)
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {type: object}}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/passes:
    get:
      summary: List runs of passes, newest first (viewer)
      parameters:
        - {$ref: '#/components/parameters/limit'}
        - {name: all, in: query, description: Also those that did nothing, schema: {type: boolean}}
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {type: object}}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/passes/{name}/schedule:
    parameters: [{name: name, in: path, required: true, schema: {enum: [pending, redeploy, prewarm, nightly]}}]
    post:
      summary: Change when a pass runs (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Schedule'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/passes/{name}/run:
    parameters: [{name: name, in: path, required: true, schema: {enum: [pending, redeploy, prewarm, nightly]}}]
    post:
      summary: Run a pass; its gate still holds (operator)
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/sites:
    get:
      summary: List sites (viewer)
      parameters:
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/limit'}
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Site'}}}}}
        default: {$ref: '#/components/responses/Refused'}
    post:
      summary: Add a site; needs a name (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/SiteFields'}}}}
      responses:
        '201': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/sites/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    get:
      summary: Read a site (viewer)
      responses:
        '200': {description: The site, content: {application/json: {schema: {$ref: '#/components/schemas/Site'}}}}
        default: {$ref: '#/components/responses/Refused'}
    patch:
      summary: Change the fields given, but for the name (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/SiteFields'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
    delete:
      summary: Stop building a site; its history stays (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/sites/{name}/rename:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      summary: Rename a site; its history and its name on the platform stay (operator)
      requestBody: {content: {application/json: {schema: {type: object, required: [name], properties: {name: {type: string}, reason: {type: string}, free_held: {type: boolean}}}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/sites/{name}/rollback:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      summary: Deploy an earlier commit, by default the newest that was live before and was not rolled back, and pin the branch (operator)
      requestBody: {content: {application/json: {schema: {type: object, required: [branch, reason], properties: {branch: {type: string}, to: {type: integer}, reason: {type: string}}}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/branches:
    get:
      summary: Read a site with what is live on each branch (viewer)
      parameters: [{name: site, in: query, required: true, schema: {type: string}}]
      responses:
        '200': {description: A Site whose branches are Branch objects; its patterns are in branch_patterns}
        default: {$ref: '#/components/responses/Refused'}
  /v1/rollouts:
    get:
      summary: List the rollouts under way, and the latest that have ended (viewer)
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Rollout'}}}}}
        default: {$ref: '#/components/responses/Refused'}
    post:
      summary: Start a rollout (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/NewRollout'}}}}
      responses:
        '201': {description: The rollout with the fields of a Receipt, content: {application/json: {schema: {$ref: '#/components/schemas/Rollout'}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/rollouts/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      summary: Read a rollout (viewer)
      responses:
        '200': {description: The rollout, content: {application/json: {schema: {$ref: '#/components/schemas/Rollout'}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/rollouts/{id}/pause:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: Start no more of its builds (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/rollouts/{id}/resume:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: Go on after a pause or a halt (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/rollouts/{id}/cancel:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: End it, and leave each site as it is (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/rollouts/{id}/retry:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: Build again where it failed (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/rollouts/{id}/revert:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      summary: Put each site that it touched back (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/apps:
    get:
      summary: List apps with their pools (viewer)
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/App'}}}}}
        default: {$ref: '#/components/responses/Refused'}
    post:
      summary: Add an app; needs a name (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/AppFields'}}}}
      responses:
        '201': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/apps/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    patch:
      summary: Change the fields given, but for the name (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/AppFields'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
    delete:
      summary: Retire an app; its instances are listed, and none is destroyed (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/instances:
    get:
      summary: List instances (viewer)
      parameters:
        - {$ref: '#/components/parameters/after'}
        - {$ref: '#/components/parameters/limit'}
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Instance'}}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/instances/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    delete:
      summary: Destroy an instance (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Removal'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/imports/{kind}:
    parameters: [{name: kind, in: path, required: true, schema: {enum: [sites, instances]}}]
    post:
      summary: Add or update sites or instances; a bad row stops all (operator)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Import'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/tokens:
    get:
      summary: List tokens (admin)
      responses:
        '200': {description: A list, content: {application/json: {schema: {type: array, items: {type: object}}}}}
        default: {$ref: '#/components/responses/Refused'}
    post:
      summary: Create a token (admin)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/NewToken'}}}}
      responses:
        '201': {description: 'Its name, its role and, this once, the token'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/tokens/{name}:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    delete:
      summary: Revoke a token (admin)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Reason'}}}}
      responses:
        '200': {$ref: '#/components/responses/Done'}
        default: {$ref: '#/components/responses/Refused'}
  /v1/claims:
    post:
      summary: Take a ready instance, or have one created (submitter)
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Claim'}}}}
      responses:
        '201': {description: The instance, content: {application/json: {schema: {$ref: '#/components/schemas/Instance'}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v1/webhooks/{forge}:
    parameters: [{name: forge, in: path, required: true, schema: {enum: [github, gitlab, gitea]}}]
    post:
      summary: Take a forge's webhook, proved by X-Hub-Signature-256, X-Gitlab-Token or X-Gitea-Signature
      security: []
      responses:
        '200': {description: The delivery, content: {application/json: {schema: {$ref: '#/components/schemas/Delivery'}}}}
        default: {$ref: '#/components/responses/Refused'}
  /v0/build/{id}/status/{token}:
    parameters: [{$ref: '#/components/parameters/id'}, {name: token, in: path, required: true, schema: {type: string}}]
    post:
      summary: Take a remote builder's report, at the address that its hand-off gave
      security: []
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Report'}}}}
      responses:
        '200': {description: 'Recorded. For the status ready, the field publish is go, wait or skip'}
        default: {$ref: '#/components/responses/Refused'}
  /v0/build/{id}/status/{token}/log:
    parameters: [{$ref: '#/components/parameters/id'}, {name: token, in: path, required: true, schema: {type: string}}]
    post:
      summary: Add whole lines to the log of a remote builder's build in progress
      security: []
      parameters:
        - {name: Log-Offset, in: header, description: The bytes sent before; a repeat then adds nothing, schema: {type: integer}}
      requestBody: {content: {text/plain: {schema: {type: string}}}}
      responses:
        '200': {description: Stored}
        default: {$ref: '#/components/responses/Refused'}
  /healthz:
    get:
      summary: Whether the process answers
      security: []
      responses:
        '200': {description: "Its field database says whether that answers too"}
        default: {$ref: '#/components/responses/Refused'}
  /readyz:
    get:
      summary: Whether a request could be stored now
      security: []
      responses:
        '200': {description: It could}
        default: {$ref: '#/components/responses/Refused'}
  /metrics:
    get:
      summary: Gauges of builds, sites, teams, gates, back ends and pools (viewer)
      responses:
        '200': {description: Prometheus text}
        default: {$ref: '#/components/responses/Refused'}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: integer}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    before: {name: before, in: query, description: The last id of the previous page, schema: {type: integer}}
    after: {name: after, in: query, description: The last name of the previous page, schema: {type: string}}
  responses:
    Done: {description: What was done, content: {application/json: {schema: {$ref: '#/components/schemas/Receipt'}}}}
    Refused: {description: A refusal, content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}}
  schemas:
    Time: {type: [string, 'null'], format: date-time}
    Span: {type: string, examples: [30m, 1h30m]}
    Source: {enum: [push, manual, api, site-created, site-updated, domain, claim, redeploy, prewarm, nightly, removal, external, bulk-push, rollback, rollout, revert]}
    State: {enum: [pending, queued, tasked, processing, success, error, cancelled, skipped]}
    StateFilter: {anyOf: [{$ref: '#/components/schemas/State'}, {enum: [waiting, in-progress, unfinished, finished, ran]}]}
    Request:
      type: object
      description: No commit means the branch's head. The source is api by default, and never claim, prewarm, removal, external, bulk-push, rollback, rollout or revert.
      required: [site, branch]
      properties:
        site: {type: string}
        branch: {type: string}
        commit: {type: [string, 'null']}
        source: {$ref: '#/components/schemas/Source'}
    Reason:
      type: object
      properties:
        reason: {type: string}
    Selection:
      type: object
      description: Either ids, or any of site, team, state and source.
      properties:
        team: {type: string}
        ids: {type: array, items: {type: integer}}
        site: {type: string}
        state: {$ref: '#/components/schemas/StateFilter'}
        source: {$ref: '#/components/schemas/Source'}
        reason: {type: string}
    Scope:
      type: object
      description: At most one of these. With none, all builds.
      properties:
        site: {type: string}
        team: {type: string}
        gate: {enum: [redeploy, prewarm, nightly]}
        backend: {type: string}
    NewWindow:
      type: object
      allOf: [{$ref: '#/components/schemas/Scope'}]
      required: [name, from, until, reason]
      properties:
        name: {type: string}
        from: {type: string, examples: ['2027-01-05T22:00:00Z', '22:00', 'Fri 17:00']}
        until: {type: string}
        zone: {type: string, default: UTC}
        production_only: {type: boolean}
        ramp: {type: integer}
        reason: {type: string}
    Window:
      type: object
      properties:
        name: {type: string}
        scope: {type: object}
        production_only: {type: boolean}
        repeat: {enum: [once, daily, weekly]}
        times: {type: string}
        zone: {type: string}
        ramp: {type: [integer, 'null']}
        owner: {type: string}
        reason: {type: string}
        control: {type: [integer, 'null'], description: While it is open}
        open_until: {$ref: '#/components/schemas/Time'}
        next_from: {$ref: '#/components/schemas/Time'}
        next_until: {$ref: '#/components/schemas/Time'}
    Team:
      type: object
      properties:
        name: {type: string}
        sites: {type: integer}
        cap: {type: [integer, 'null']}
        paused: {type: boolean}
        failing_sites: {type: integer}
        oldest_wait_s: {type: [integer, 'null']}
        in_progress: {type: integer}
        queued: {type: integer}
        pending: {type: integer}
    LimitChange:
      type: object
      description: A null value resets. With for, it is an override. With if_revision, a stale edit is refused with 409.
      allOf: [{$ref: '#/components/schemas/Scope'}]
      required: [value]
      properties:
        value: {type: [integer, 'null']}
        for: {$ref: '#/components/schemas/Span'}
        if_revision: {type: integer}
        reason: {type: string}
    Pause:
      type: object
      allOf: [{$ref: '#/components/schemas/Scope'}]
      required: [reason]
      properties:
        reason: {type: string}
        for: {$ref: '#/components/schemas/Span'}
    Resume:
      type: object
      description: The ramp is in starts a minute.
      allOf: [{$ref: '#/components/schemas/Scope'}]
      properties:
        ramp: {type: integer}
        reason: {type: string}
    Drain:
      type: object
      allOf: [{$ref: '#/components/schemas/Scope'}]
      required: [reason]
      properties:
        reason: {type: string}
        for: {$ref: '#/components/schemas/Span'}
        per_hour: {type: integer}
    End:
      type: object
      properties:
        instances: {enum: [keep-claimed, return-to-pool], description: For the hold after a restore}
        tear_down: {type: boolean, description: Confirms the teardowns that the hold after a restore has kept waiting}
        ramp: {type: integer}
        reason: {type: string}
    Extension:
      type: object
      required: [by]
      properties:
        by: {$ref: '#/components/schemas/Span'}
        reason: {type: string}
    Claim:
      type: object
      required: [app]
      properties:
        app: {type: string}
    Schedule:
      type: object
      description: Either every, or at with its zone.
      properties:
        every: {$ref: '#/components/schemas/Span'}
        at: {type: string, examples: ['03:00']}
        zone: {type: string, examples: [Europe/Zurich]}
        reason: {type: string}
    AppFields:
      type: object
      description: A null unsets a number. A change that would destroy unclaimed instances needs confirm_shedding.
      properties:
        name: {type: string}
        backend: {type: string}
        branch: {type: string}
        redeploy_days: {type: [integer, 'null']}
        beta_days: {type: [integer, 'null']}
        pool: {type: [integer, 'null']}
        refresh_days: {type: [integer, 'null']}
        prewarm: {type: boolean}
        repository: {type: string}
        pushes: {type: boolean}
        confirm_shedding: {type: boolean}
    Removal:
      type: object
      properties:
        claimed: {type: boolean, description: Even though someone has claimed it}
        reason: {type: string}
    Import:
      type: object
      description: Either csv or lagoon.
      properties:
        csv: {type: string, description: The text of the file}
        lagoon: {type: string, description: A back end whose projects are read}
        app: {type: string, description: For instances from Lagoon}
        add_apps: {type: boolean}
        confirm_shedding: {type: boolean}
    NewToken:
      type: object
      required: [name, role]
      properties:
        name: {type: string}
        role: {enum: [submitter, viewer, operator, admin]}
        logs: {type: boolean, description: Lets a viewer read logs}
        site: {type: string, description: Confines it to this site}
        team: {type: string, description: Confines it to the sites that were given this team}
    SiteFields:
      type: object
      properties:
        free_held: {type: boolean, description: Confirms a change that takes waiting builds out of a pause or a window}
        name: {type: string}
        backend: {type: string}
        cap: {type: integer}
        team: {type: [string, 'null'], description: A null goes back to that of its app or name}
        overlap: {enum: [wait, replace, ordered, parallel, null]}
        parallel_branches: {type: boolean, description: The same as the overlap parallel}
        nightly: {type: array, items: {type: string}}
        branches: {type: array, items: {type: string}}
        repository: {type: string}
        follow: {type: boolean}
        pushes: {type: boolean}
        production: {type: string}
        standby: {type: string}
        previews: {type: boolean}
        preview_titles: {type: string}
        teardown: {type: array, items: {type: string}}
        skip_markers: {type: array, items: {type: string}}
    Report:
      type: object
      required: [status]
      properties:
        status: {enum: [processing, ready, success, error]}
        message: {type: string, contentEncoding: base64}
        commit_sha: {type: string}
    Build:
      type: object
      properties:
        id: {type: integer}
        site: {type: string}
        branch: {type: string}
        commit: {type: [string, 'null']}
        source: {$ref: '#/components/schemas/Source'}
        action: {enum: [deploy, create, remove, teardown]}
        state: {$ref: '#/components/schemas/State'}
        reasons: {type: array, items: {$ref: '#/components/schemas/Why'}}
        requested_at: {$ref: '#/components/schemas/Time'}
        started_at: {$ref: '#/components/schemas/Time'}
        finished_at: {$ref: '#/components/schemas/Time'}
        requests: {type: integer}
        retry_of: {type: [integer, 'null']}
        backend: {type: [string, 'null']}
        reference: {type: [string, 'null']}
        built_commit: {type: [string, 'null']}
        step: {type: [string, 'null']}
        link: {type: [string, 'null']}
        publishing: {enum: [later, asked, granted, null], description: Of a build in progress that has a publish step}
        stopping: {type: boolean}
        message: {type: [string, 'null']}
    Why:
      type: object
      properties:
        code: {enum: [cancelling, no_scheduler, restored, paused, pinned, halted, rollout, window, backend_missing, backend_unhealthy, ramp, branch_busy, site_cap, team_cap, gate, bulk_share, backend_cap, global_cap]}
        text: {type: string}
        builds: {type: array, items: {type: integer}}
        control: {type: [integer, 'null']}
    Receipt:
      type: object
      description: undo lists the audit entries that would reverse it.
      properties:
        summary: {type: string}
        notes: {type: array, items: {type: string}}
        builds: {type: array, items: {$ref: '#/components/schemas/Build'}}
        undo: {type: array, items: {type: integer}}
        control: {type: integer, description: The control under which a large change is worked off}
    Status:
      type: object
      properties:
        now: {$ref: '#/components/schemas/Time'}
        leader: {type: [object, 'null']}
        in_progress: {type: integer}
        queued: {type: integer}
        pending: {type: integer}
        oldest_wait_s: {type: [integer, 'null']}
        paused: {type: boolean}
        failing_sites: {type: integer}
        global_cap: {type: integer}
        site_cap: {type: integer}
        limits: {type: object}
        gates: {type: array, items: {type: object}}
        backends: {type: array, items: {type: object}}
        controls: {type: array, items: {$ref: '#/components/schemas/Control'}}
        troubles: {type: array, items: {type: object}}
    Control:
      type: object
      properties:
        id: {type: integer}
        kind: {enum: [pause, drain, override, ramp, backlog, restore, cancel, promote, pin, halt, hold, window]}
        subject: {type: [string, 'null'], description: A pin's branch; the app or back end or repository of a halt}
        commit: {type: [string, 'null']}
        rollout: {type: [integer, 'null']}
        progress: {type: [object, 'null'], properties: {done: {type: integer}, total: {type: integer}}}
        scope: {type: object}
        owner: {type: string}
        reason: {type: [string, 'null']}
        created_at: {$ref: '#/components/schemas/Time'}
        expires_at: {$ref: '#/components/schemas/Time'}
        drained_at: {$ref: '#/components/schemas/Time'}
        limit: {type: [string, 'null']}
        value: {type: [integer, 'null']}
    Branch:
      type: object
      properties:
        branch: {type: string}
        production: {type: boolean}
        live_commit: {type: [string, 'null']}
        live_since: {$ref: '#/components/schemas/Time'}
        live_build: {type: [integer, 'null']}
        last_result: {enum: [success, error, cancelled, null]}
        results: {type: array, description: Oldest first, items: {type: string}}
        failing: {type: boolean}
        error: {type: [string, 'null']}
        pin: {anyOf: [{$ref: '#/components/schemas/Control'}, {type: 'null'}]}
    NewRollout:
      type: object
      description: One of app, team and sites.
      required: [reason]
      properties:
        team: {type: string}
        app: {type: string}
        sites: {type: array, items: {type: string}}
        commit: {type: string}
        waves: {type: string, default: '1,10%,100%'}
        bake: {$ref: '#/components/schemas/Span'}
        max_failures: {type: integer}
        rate: {type: integer}
        reason: {type: string}
    Rollout:
      type: object
      description: It and each of its waves count their targets as waiting, building, succeeded, failed, passed_over, reverting, reverted and not_reverted. Lists of sites hold the first 100.
      properties:
        id: {type: integer}
        name: {type: string}
        commit: {type: [string, 'null']}
        state: {enum: [running, baking, paused, halted, done, cancelled, reverting, reverted]}
        standing: {type: string}
        targets: {type: integer}
        succeeded: {type: integer}
        failed: {type: integer}
        wave: {type: integer, description: From 1}
        waves: {type: array, items: {type: object}}
        next_wave_at: {$ref: '#/components/schemas/Time'}
        ends_at: {$ref: '#/components/schemas/Time'}
        hold: {type: [integer, 'null'], description: The control that keeps other bulk work from carrying the release}
        failures: {type: array, items: {type: object}}
        sites_passed_over: {type: array, items: {type: object}}
        sites_not_reverted: {type: array, items: {type: object}}
    AuditEntry:
      type: object
      properties:
        id: {type: integer}
        at: {$ref: '#/components/schemas/Time'}
        actor: {type: string}
        database_user: {type: string}
        via: {enum: [scheduler, console, cli, http]}
        action: {type: string}
        scope: {type: object}
        summary: {type: string}
        reason: {type: [string, 'null']}
        control: {type: [integer, 'null']}
    Site:
      type: object
      properties:
        name: {type: string}
        backend: {type: string}
        cap: {type: integer}
        cap_origin: {enum: [default, environment, setting, override]}
        cap_inherited: {type: boolean}
        cap_revision: {type: integer}
        paused: {type: boolean}
        team: {type: string}
        team_chosen: {type: boolean}
        overlap: {enum: [wait, replace, ordered, parallel]}
        parallel_branches: {type: boolean}
        nightly: {type: array, items: {type: string}}
        branches: {type: array, items: {type: string}}
        in_progress: {type: integer}
        queued: {type: integer}
        pending: {type: integer}
        failing: {type: boolean}
        build_timeout: {type: integer}
        platform_name: {type: string}
        repository: {type: string}
        followed: {type: boolean}
        pushes: {type: boolean}
        production: {type: [string, 'null']}
        standby: {type: [string, 'null']}
        previews: {type: boolean}
        preview_titles: {type: [string, 'null']}
        teardown: {type: array, items: {type: string}}
        skip_markers: {type: array, items: {type: string}}
    App:
      type: object
      properties:
        name: {type: string}
        backend: {type: string}
        branch: {type: string}
        redeploy_days: {type: [integer, 'null']}
        beta_days: {type: [integer, 'null']}
        pool: {type: [integer, 'null']}
        refresh_days: {type: [integer, 'null']}
        prewarm: {type: boolean}
        repository: {type: [string, 'null']}
        pushes: {type: boolean}
        ready: {type: integer}
        creating: {type: integer}
        stale: {type: integer}
        claimed: {type: integer}
        removing: {type: integer}
        failed: {type: integer}
        failing: {type: integer}
        commits: {type: object, description: How many instances run each commit}
        backing_off_until: {$ref: '#/components/schemas/Time'}
    Instance:
      type: object
      properties:
        name: {type: string}
        app: {type: string}
        status: {enum: [creating, unclaimed, claimed, removing, removed, failed]}
        branch: {type: string}
        created_at: {$ref: '#/components/schemas/Time'}
        claimed_at: {$ref: '#/components/schemas/Time'}
        last_deployed_at: {$ref: '#/components/schemas/Time'}
        next_redeploy_at: {$ref: '#/components/schemas/Time'}
        trial: {type: boolean}
        beta: {type: boolean}
    Delivery:
      type: object
      properties:
        at: {$ref: '#/components/schemas/Time'}
        forge: {type: string}
        repository: {type: [string, 'null']}
        branch: {type: [string, 'null']}
        verdict: {enum: [built, deleted, late, ignored]}
        result: {type: string}
        build: {type: [integer, 'null']}
        sites: {type: array, items: {type: string}}
    Error:
      type: object
      properties:
        error: {type: object, properties: {code: {enum: [invalid, not_found, conflict, forbidden, unavailable, too_many]}, message: {type: string}}}
