# Made by `headgate openapi`, from the declarations of the operations.
openapi: "3.1.0"
info: {title: Headgate, version: "0.3.0", description: "Each summary ends with the tokens that may call it; an operator may call all but an admin's. An empty or null field is refused, unless its type says otherwise. A list with more pages has a Link header. A 2xx answer to a change means that it is on disk."}
security: [{token: []}]
paths:
  /healthz:
    get:
      summary: Whether the process answers, its version, and whether the database answers too
      security: []
      parameters: []
      responses: {"200": {description: Done}, default: {$ref: "#/components/responses/Refused"}}
  /hooks/{token}:
    post:
      summary: Rebuild a hook's environment, whatever the body
      security: []
      parameters: [{name: token, in: path, required: true, schema: {type: string}}]
      responses: {"200": {description: Done}, default: {$ref: "#/components/responses/Refused"}}
  /metrics:
    get:
      summary: Metrics of builds, verdicts, sites, teams, gates, back ends and pools, for Prometheus (viewer, also confined)
      responses: {"200": {description: Done, content: {text/plain: {schema: {type: string}}}}, default: {$ref: "#/components/responses/Refused"}}
  /pages/{site}/{id}/{token}:
    get:
      summary: Show a build's page, in HTML, to whoever has its address from a commit status
      security: []
      parameters:
        - {name: site, in: path, required: true, schema: {type: string}}
        - {name: id, in: path, required: true, schema: {type: integer}}
        - {name: token, in: path, required: true, schema: {type: string}}
      responses: {"200": {description: Done}, default: {$ref: "#/components/responses/Refused"}}
  /readyz:
    get:
      summary: Whether a request could be stored now
      security: []
      parameters: []
      responses: {"200": {description: Done}, default: {$ref: "#/components/responses/Refused"}}
  /v0/build/{id}/status/{token}:
    post:
      summary: Take a remote builder's report. For the status ready, the answer's field publish is go, wait or skip
      security: []
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}, {name: token, in: path, required: true, schema: {type: string}}]
      requestBody:
        content:
          application/json:
            schema:
              properties:
                status: {type: string, description: "processing, ready, success or error"}
                message: {type: string, description: "Why, in base64"}
                commit_sha: {type: string, description: The commit that was built}
                url: {type: string, description: Where the site is served}
      responses: {"200": {description: Done}, default: {$ref: "#/components/responses/Refused"}}
  /v0/build/{id}/status/{token}/log:
    post:
      summary: Add whole lines to a remote builder's log; with the header Log-Offset, a repeat adds nothing
      security: []
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}, {name: token, in: path, required: true, schema: {type: string}}]
      responses: {"200": {description: Done}, default: {$ref: "#/components/responses/Refused"}}
  /v1/apply:
    post:
      summary: Make the fleet match a file that export wrote, all or nothing, and say what differed (operator)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                toml: {type: string, description: "The file, as text"}
                prune: {type: boolean, description: "Also remove the sites, apps, limits, windows, schedules and plain variables that it lacks"}
                confirm: {type: boolean, description: "Confirm what drops a protection, frees held builds or sheds instances"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [toml]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/approvals:
    post:
      summary: Approve one requested commit for production, or build one of a fork's pull request (operator, also confined)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                site: {type: string, description: The site}
                branch: {type: string, description: "Its production branch, or pr-N"}
                commit: {type: string, description: The hash that you have reviewed}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [site, branch, commit, reason]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
    get:
      summary: List the commits that await approval (viewer, also confined)
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Approval"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/apps:
    post:
      summary: Add an app (operator)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {type: string, description: The app}
                backend: {type: string, description: The back end of its new instances}
                branch: {type: string, description: The branch of its new instances; by default main}
                redeploy_days: {type: [integer, "null"], description: Days between an instance's redeploys}
                beta_days: {type: [integer, "null"], description: The same for beta instances}
                pool: {type: [integer, "null"], description: "Unclaimed instances to keep ready, for this app"}
                refresh_days: {type: [integer, "null"], description: Days after which an unclaimed instance is replaced}
                prewarm: {type: boolean, description: Whether instances can be created ahead of a claim}
                repository: {type: string, description: The repository of its instances}
                pushes: {type: boolean, description: Whether its instances build pushes; by default not}
                url: {type: string, description: "Where its instances are served, such as https://{site}.example.org"}
                auto_rollback: {type: boolean, description: Roll a deploy back that fails its checks}
                root: {type: string, description: The folder of the repository in which a checkout is built}
                paths: {type: array, items: {type: string}, description: "Skip a push that changes none of these, such as apps/blog,shared"}
                require: {type: array, items: {type: string}, description: Deploy to production only once these CI results are green}
                after: {type: [string, "null"], description: Only once the commit has worked on SITE or SITE:BRANCH}
                approval: {type: boolean, description: Only once an operator has approved that very commit}
                nightly_at: {type: [string, "null"], description: "A nightly time of its own, such as 02:30"}
                zone: {type: string, description: "The zone of that time, such as Europe/Zurich; by default UTC"}
                trial_days: {type: [integer, "null"], description: Days after which a newly claimed instance expires}
                remove_expired_after: {type: [string, "null"], description: "Destroy a trial so long after it expired, such as 14d"}
                confirm_shedding: {type: boolean, description: "Confirm that instances above a pool's target, or expired trials, may be destroyed"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [name]
      responses: {"201": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
    get:
      summary: List apps and their pools (viewer)
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/App"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/apps/{name}:
    patch:
      summary: Change what is given, and keep the rest (operator)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The app}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                backend: {type: string, description: The back end of its new instances}
                branch: {type: string, description: The branch of its new instances; by default main}
                redeploy_days: {type: [integer, "null"], description: Days between an instance's redeploys}
                beta_days: {type: [integer, "null"], description: The same for beta instances}
                pool: {type: [integer, "null"], description: "Unclaimed instances to keep ready, for this app"}
                refresh_days: {type: [integer, "null"], description: Days after which an unclaimed instance is replaced}
                prewarm: {type: boolean, description: Whether instances can be created ahead of a claim}
                repository: {type: string, description: The repository of its instances}
                pushes: {type: boolean, description: Whether its instances build pushes; by default not}
                url: {type: string, description: "Where its instances are served, such as https://{site}.example.org"}
                auto_rollback: {type: boolean, description: Roll a deploy back that fails its checks}
                root: {type: string, description: The folder of the repository in which a checkout is built}
                paths: {type: array, items: {type: string}, description: "Skip a push that changes none of these, such as apps/blog,shared"}
                require: {type: array, items: {type: string}, description: Deploy to production only once these CI results are green}
                after: {type: [string, "null"], description: Only once the commit has worked on SITE or SITE:BRANCH}
                approval: {type: boolean, description: Only once an operator has approved that very commit}
                nightly_at: {type: [string, "null"], description: "A nightly time of its own, such as 02:30"}
                zone: {type: string, description: "The zone of that time, such as Europe/Zurich; by default UTC"}
                trial_days: {type: [integer, "null"], description: Days after which a newly claimed instance expires}
                remove_expired_after: {type: [string, "null"], description: "Destroy a trial so long after it expired, such as 14d"}
                confirm_shedding: {type: boolean, description: "Confirm that instances above a pool's target, or expired trials, may be destroyed"}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
    delete:
      summary: "Retire an app: its instances are listed, and none is destroyed (operator)"
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The app}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/audit:
    get:
      summary: List who changed what, and why (viewer)
      parameters:
        - {name: since, in: query, required: false, schema: {type: string, description: "Only this far back, such as 2h"}}
        - {name: before, in: query, required: false, schema: {type: integer, description: The last id of the previous page}}
        - {name: limit, in: query, required: false, schema: {type: integer, description: "At most this many items: by default 100, and up to 1000"}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/audit/{id}/undo:
    post:
      summary: Reverse a setting, override, pause or resume (operator)
      parameters: [{name: id, in: path, required: true, schema: {type: integer, description: "The entry, as `headgate audit` lists it"}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/branches:
    get:
      summary: Show what is live on each branch of a site, its latest results, and its pins (viewer, also confined)
      parameters: [{name: site, in: query, required: true, schema: {type: string, description: The site}}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/SiteWithBranches"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/builds:
    post:
      summary: Request a build, or join the waiting one of its branch (submitter, also confined)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                site: {type: string, description: The site}
                branch: {type: string, description: The branch}
                commit: {type: [string, "null"], description: A hash or tag; by default the branch's head}
                source:
                  type: string
                  enum: [push, manual, api, site-created, site-updated, domain, claim, redeploy, prewarm, nightly, removal, external, bulk-push, rollback, rollout, revert, hook]
                  description: What asks for it; by default manual, and in the API api
                dry_run: {type: boolean, description: Only say what it would do}
              required: [site, branch]
      responses: {"202": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Build"}}}}, default: {$ref: "#/components/responses/Refused"}}
    get:
      summary: List builds, and why they wait; without --all the verb lists only unfinished ones (viewer, also confined; a submitter, for its own builds)
      parameters:
        - {name: site, in: query, required: false, schema: {type: string, description: Only builds of this site}}
        - {name: team, in: query, required: false, schema: {type: string, description: Only builds of this team's sites}}
        - name: state
          in: query
          required: false
          schema: {type: string, description: "Only builds in this state, or waiting, in-progress, unfinished, finished, ran or slow"}
        - name: source
          in: query
          required: false
          schema:
            type: string
            enum: [push, manual, api, site-created, site-updated, domain, claim, redeploy, prewarm, nightly, removal, external, bulk-push, rollback, rollout, revert, hook]
            description: Only builds from this source
        - {name: search, in: query, required: false, schema: {type: string, description: "Only those with this text in their site, branch or error, finished ones too"}}
        - {name: before, in: query, required: false, schema: {type: integer, description: The last id of the previous page}}
        - {name: limit, in: query, required: false, schema: {type: integer, description: "At most this many items: by default 100, and up to 1000"}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Build"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/builds/cancel:
    post:
      summary: Cancel builds; with a filter, by default the waiting ones (operator, also confined; a submitter, for its own builds)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                ids: {type: array, items: {type: integer}, description: "The builds; or choose them by site, team, state and source"}
                site: {type: string, description: Only builds of this site}
                team: {type: string, description: Only builds of this team's sites}
                state: {type: string, description: "Only builds in this state, or waiting, in-progress, unfinished, finished, ran or slow"}
                source:
                  type: string
                  enum: [push, manual, api, site-created, site-updated, domain, claim, redeploy, prewarm, nightly, removal, external, bulk-push, rollback, rollout, revert, hook]
                  description: Only builds from this source
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/builds/move-to-front:
    post:
      summary: Move builds to the front (operator, also confined)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                ids: {type: array, items: {type: integer}, description: "The builds; or choose them by site, team, state and source"}
                site: {type: string, description: Only builds of this site}
                team: {type: string, description: Only builds of this team's sites}
                state: {type: string, description: "Only builds in this state, or waiting, in-progress, unfinished, finished, ran or slow"}
                source:
                  type: string
                  enum: [push, manual, api, site-created, site-updated, domain, claim, redeploy, prewarm, nightly, removal, external, bulk-push, rollback, rollout, revert, hook]
                  description: Only builds from this source
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/builds/release:
    post:
      summary: End, as an error, a build whose back end cannot confirm its fate (operator)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                ids: {type: array, items: {type: integer}, description: "The builds; or choose them by site, team, state and source"}
                site: {type: string, description: Only builds of this site}
                team: {type: string, description: Only builds of this team's sites}
                state: {type: string, description: "Only builds in this state, or waiting, in-progress, unfinished, finished, ran or slow"}
                source:
                  type: string
                  enum: [push, manual, api, site-created, site-updated, domain, claim, redeploy, prewarm, nightly, removal, external, bulk-push, rollback, rollout, revert, hook]
                  description: Only builds from this source
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [reason]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/builds/retry:
    post:
      summary: Retry builds; with a filter, by default the latest 1000 that failed (operator, also confined; a submitter, for its own builds; a viewer with retry)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                ids: {type: array, items: {type: integer}, description: "The builds; or choose them by site, team, state and source"}
                site: {type: string, description: Only builds of this site}
                team: {type: string, description: Only builds of this team's sites}
                state: {type: string, description: "Only builds in this state, or waiting, in-progress, unfinished, finished, ran or slow"}
                source:
                  type: string
                  enum: [push, manual, api, site-created, site-updated, domain, claim, redeploy, prewarm, nightly, removal, external, bulk-push, rollback, rollout, revert, hook]
                  description: Only builds from this source
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/builds/start-now:
    post:
      summary: Start builds now, over caps, gates and pauses; needs a reason (operator)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                ids: {type: array, items: {type: integer}, description: "The builds; or choose them by site, team, state and source"}
                site: {type: string, description: Only builds of this site}
                team: {type: string, description: Only builds of this team's sites}
                state: {type: string, description: "Only builds in this state, or waiting, in-progress, unfinished, finished, ran or slow"}
                source:
                  type: string
                  enum: [push, manual, api, site-created, site-updated, domain, claim, redeploy, prewarm, nightly, removal, external, bulk-push, rollback, rollout, revert, hook]
                  description: Only builds from this source
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [reason]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/builds/{id}:
    get:
      summary: Read a build (any role, also confined)
      parameters: [{name: id, in: path, required: true, schema: {type: integer, description: The build}}]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Build"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/builds/{id}/cancel:
    post:
      summary: Cancel builds; with a filter, by default the waiting ones (operator, also confined; a submitter, for its own builds)
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/builds/{id}/log:
    get:
      summary: Print a build's log; a viewer needs the right to logs, and a submitter reads those of its own requests (any role, also confined)
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer, description: The build}}
        - {name: offset, in: query, required: false, schema: {type: integer, description: "Where to go on, as the header Next-Offset of the last answer says"}}
        - name: follow
          in: query
          required: false
          schema: {type: boolean, description: "Keep printing until the build ends; in the API, answer with no text until it has a log"}
        - {name: why, in: query, required: false, schema: {type: boolean, description: Only the 15 lines around the one that tells why it failed}}
      responses: {"200": {description: Done, content: {text/plain: {schema: {type: string}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/builds/{id}/move-to-front:
    post:
      summary: Move builds to the front (operator, also confined)
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/builds/{id}/release:
    post:
      summary: End, as an error, a build whose back end cannot confirm its fate (operator)
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
              required: [reason]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/builds/{id}/retry:
    post:
      summary: Retry builds; with a filter, by default the latest 1000 that failed (operator, also confined; a submitter, for its own builds; a viewer with retry)
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/builds/{id}/start-now:
    post:
      summary: Start builds now, over caps, gates and pauses; needs a reason (operator)
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
              required: [reason]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/causes:
    get:
      summary: "List why builds have failed: like errors together, and what their builds share (viewer, also confined)"
      parameters:
        - {name: since, in: query, required: false, schema: {type: string, description: How far back; by default 24h}}
        - {name: search, in: query, required: false, schema: {type: string, description: Only those whose line has this text}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Cause"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/causes/{cause}/retry:
    post:
      summary: Retry all that still fails by this cause, as `headgate causes` lists it (operator)
      parameters: [{name: cause, in: path, required: true, schema: {type: integer, description: The cause}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                one_first: {type: boolean, description: "Retry one, and the rest only if it succeeds"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/checks:
    get:
      summary: Show an environment, with what its checks last saw (viewer, also confined)
      parameters:
        - {name: site, in: query, required: true, schema: {type: string, description: The site}}
        - {name: branch, in: query, required: false, schema: {type: string, description: By default its production branch}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Environment"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/claims:
    post:
      summary: Take an instance from an app's pool, or have one created (submitter)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                app: {type: string, description: The app}
                variables: {type: array, items: {type: string}, description: "NAME=VALUE, with which the instance is built again"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [app]
      responses: {"201": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Instance"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/commits/{commit}:
    get:
      summary: "Follow a commit on each site: received, ignored and why, waiting, built, judged (viewer, also confined)"
      parameters: [{name: commit, in: path, required: true, schema: {type: string, description: "Its hash, of at least 7 digits"}}]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/CommitWays"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/controls:
    get:
      summary: List the pauses, overrides and other controls in force (viewer, also confined)
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Control"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/controls/{id}/end:
    post:
      summary: End a control (operator, also confined)
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer, description: "The control, as `headgate controls` lists it"}}
        - {$ref: "#/components/parameters/key"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                ramp: {type: integer, description: "After a pause: at most this many starts a minute"}
                instances: {type: string, enum: [keep-claimed, return-to-pool], description: "After a restore: what becomes of the instances that the backup has as unclaimed"}
                tear_down: {type: boolean, description: "After a restore: let the teardowns that have waited run"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/controls/{id}/extend:
    post:
      summary: Put a control's end later (operator, also confined)
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer, description: "The control, as `headgate controls` lists it"}}
        - {$ref: "#/components/parameters/key"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                by: {type: string, description: "How much later, such as 30m"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [by]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/deliveries:
    get:
      summary: List the latest webhooks, and what came of each (viewer)
      parameters:
        - {name: search, in: query, required: false, schema: {type: string, description: "Only those with this text in their repository, branch, commit or result"}}
        - {name: limit, in: query, required: false, schema: {type: integer, description: "At most this many items: by default 100, and up to 1000"}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Delivery"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/deployments:
    get:
      summary: List the last 20 commits that became live on a branch, newest first (viewer, also confined)
      parameters:
        - {name: site, in: query, required: true, schema: {type: string, description: The site}}
        - {name: branch, in: query, required: true, schema: {type: string, description: "The branch, or pr-N"}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Deployment"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/destinations:
    get:
      summary: List the destinations of events, and how each is doing (viewer)
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Destination"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/destinations/{name}:
    delete:
      summary: Forget a destination that has left headgate.toml, and what waits for it (operator)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The destination}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
    get:
      summary: Show a destination's last deliveries (viewer)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The destination}}]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Destination"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/destinations/{name}/resend:
    post:
      summary: Send one of a destination's last events again, under the same id (operator)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The destination}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {event: {type: string, description: The event's id}, dry_run: {type: boolean, description: Only say what it would do}}
              required: [event]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/destinations/{name}/test:
    post:
      summary: Have the scheduler send a destination an event of the type test (operator)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The destination}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content: {application/json: {schema: {type: object, additionalProperties: false, properties: {dry_run: {type: boolean, description: Only say what it would do}}}}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/drain:
    post:
      summary: "Drain to idle: pause, and say when nothing is in progress; or work off a backlog (operator)"
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                site: {type: string, description: Only this site}
                team: {type: string, description: Only this team}
                gate: {type: string, description: "Only this gate: redeploy, prewarm or nightly"}
                backend: {type: string, description: Only this back end}
                reason: {type: string, description: "Why, for the audit log"}
                for: {type: string, description: End it by itself after this long}
                per_hour: {type: integer, description: "Instead, start this many more an hour of a site's or a gate's backlog"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [reason]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/environments:
    get:
      summary: "List branches and previews: what is live, what is wanted, and why they differ (viewer, also confined)"
      parameters:
        - {name: site, in: query, required: false, schema: {type: string, description: Only this site}}
        - {name: team, in: query, required: false, schema: {type: string, description: Only this team}}
        - {name: behind, in: query, required: false, schema: {type: boolean, description: Only those that are not as wanted}}
        - {name: commit, in: query, required: false, schema: {type: string, description: Only those on which this commit is live}}
        - name: verdict
          in: query
          required: false
          schema: {type: string, enum: [unchecked, checking, good, bad, unknown], description: Only those whose live deploy has this verdict}
        - {name: outdated, in: query, required: false, schema: {type: boolean, description: Only those whose variables have changed since they were built}}
        - {name: after, in: query, required: false, schema: {type: string, description: "Where the previous page ended, as its Link header gives it"}}
        - {name: limit, in: query, required: false, schema: {type: integer, description: "At most this many items: by default 100, and up to 1000"}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Environment"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/export:
    get:
      summary: Print the sites, apps, limits, windows, schedules and plain variables as TOML, for apply (viewer)
      responses: {"200": {description: Done, content: {application/toml: {schema: {type: string}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/gates:
    get:
      summary: List the gates, with their budgets and backlogs (viewer)
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Gate"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/handover:
    get:
      summary: "Print what this shift leaves: notes, troubles, all that is not the default, what lapses soon and what changed (viewer)"
      parameters: [{name: since, in: query, required: false, schema: {type: string, description: "How far to look back, and ahead; by default 12h"}}]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Handover"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/hooks:
    get:
      summary: List the hooks, without their addresses (viewer, also confined)
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Hook"}}}}}
        default: {$ref: "#/components/responses/Refused"}
    post:
      summary: Print an address that rebuilds a branch on any POST; it cannot be shown again (operator, also confined)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                site: {type: string, description: The site}
                branch: {type: string, description: The branch to rebuild}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [site, branch]
      responses: {"201": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/NewHook"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/hooks/{id}:
    delete:
      summary: Make a hook's address useless (operator, also confined)
      parameters: [{name: id, in: path, required: true, schema: {type: integer, description: The hook}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/imports/{kind}:
    post:
      summary: Add or update sites or instances from a CSV file or a Lagoon; a bad row stops all (operator)
      parameters:
        - {name: kind, in: path, required: true, schema: {type: string, enum: [sites, instances], description: What the file lists}}
        - {$ref: "#/components/parameters/key"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                csv: {type: string, description: "The CSV file, as text"}
                lagoon: {type: string, description: "Instead of a file, the projects of this back end"}
                app: {type: string, description: The app that those projects are instances of}
                add_apps: {type: boolean, description: Add the apps that are not known yet}
                confirm_shedding: {type: boolean, description: "Confirm that instances above a pool's target, or expired trials, may be destroyed"}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/instances:
    get:
      summary: List the instances of apps; the verb ends with the removed ones (viewer, also confined)
      parameters:
        - {name: app, in: query, required: false, schema: {type: string, description: Only this app's}}
        - name: status
          in: query
          required: false
          schema: {type: string, enum: [creating, unclaimed, claimed, removing, removed, failed], description: Only those with this status}
        - {name: after, in: query, required: false, schema: {type: string, description: The last name of the previous page}}
        - {name: limit, in: query, required: false, schema: {type: integer, description: "At most this many items: by default 100, and up to 1000"}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Instance"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/instances/{name}:
    patch:
      summary: Say when a trial expires, or that it is no longer a trial (operator)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The instance}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                expires: {type: string, description: "A date or a time in UTC, or a span from now such as 7d"}
                no_trial: {type: boolean, description: It never expires}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Instance"}}}}, default: {$ref: "#/components/responses/Refused"}}
    delete:
      summary: Destroy an instance, with a remove build (operator)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The instance}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                claimed: {type: boolean, description: Even though someone has claimed it}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/limits:
    get:
      summary: List the limits in force, and where each comes from (viewer)
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Limit"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/limits/{name}:
    post:
      summary: Set, override or reset a limit (operator)
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
            enum: [global_cap, site_cap, backend_cap, bulk_share, gate_rate, build_timeout, handoff_timeout, keep_free, self_protection, waiting_limit, team_cap, derived_teams, log_storage, keep_builds]
            description: The limit
        - {$ref: "#/components/parameters/key"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                value: {type: [integer, "null"], description: "The value; in the API, null resets it"}
                site: {type: string, description: Only this site}
                team: {type: string, description: Only this team}
                gate: {type: string, description: "Only this gate: redeploy, prewarm or nightly"}
                backend: {type: string, description: Only this back end}
                for: {type: string, description: "Make it an override that lapses, such as 30m"}
                if_revision: {type: integer, description: "Refuse if it has changed since this revision, which the list of limits gives"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [value]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/notes:
    post:
      summary: Leave a note in the hand-over, for a week (operator)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {text: {type: string, description: The note}, dry_run: {type: boolean, description: Only say what it would do}}
              required: [text]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/passes:
    get:
      summary: List the latest runs of passes, with what they chose and left (viewer)
      parameters:
        - {name: all, in: query, required: false, schema: {type: boolean, description: "Runs that found nothing to do, too"}}
        - {name: limit, in: query, required: false, schema: {type: integer, description: "At most this many items: by default 100, and up to 1000"}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/PassRun"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/passes/{name}/run:
    post:
      summary: Run a pass now; its gate still decides when builds start (operator)
      parameters:
        - {name: name, in: path, required: true, schema: {type: string, enum: [pending, redeploy, prewarm, nightly], description: The pass}}
        - {$ref: "#/components/parameters/key"}
      requestBody:
        content: {application/json: {schema: {type: object, additionalProperties: false, properties: {dry_run: {type: boolean, description: Only say what it would do}}}}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/passes/{name}/schedule:
    post:
      summary: Change when a pass runs (operator)
      parameters:
        - {name: name, in: path, required: true, schema: {type: string, enum: [pending, redeploy, prewarm, nightly], description: The pass}}
        - {$ref: "#/components/parameters/key"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                every: {type: string, description: "The interval, such as 30m"}
                at: {type: string, description: "The nightly pass's time of day, such as 05:00"}
                zone: {type: string, description: "The nightly pass's zone, such as America/New_York"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/pause:
    post:
      summary: Start no more builds; requests are still accepted (operator, also confined)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                site: {type: string, description: Only this site}
                team: {type: string, description: Only this team}
                gate: {type: string, description: "Only this gate: redeploy, prewarm or nightly"}
                backend: {type: string, description: Only this back end}
                reason: {type: string, description: "Why, for the audit log"}
                for: {type: string, description: "End it by itself after this long, such as 30m"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [reason]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/resume:
    post:
      summary: End a pause or a drain (operator, also confined)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                site: {type: string, description: Only this site}
                team: {type: string, description: Only this team}
                gate: {type: string, description: "Only this gate: redeploy, prewarm or nightly"}
                backend: {type: string, description: Only this back end}
                ramp: {type: integer, description: "At most this many starts a minute, until nothing waits"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/rollbacks:
    post:
      summary: Take each environment that is on this commit back to its own earlier one (operator, also confined)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                from: {type: string, description: The bad commit}
                site: {type: string, description: Only this site}
                team: {type: string, description: Only this team}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [from, reason]
      responses:
        "201": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/RolloutReceipt"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/rollouts:
    post:
      summary: Take a release to many sites, in waves that halt on failures (operator, also confined)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                app: {type: string, description: Every instance of this app}
                team: {type: string, description: Every site of this team}
                sites: {type: array, items: {type: string}, description: "These sites; give it several times, or a list with commas"}
                commit: {type: string, description: A hash or tag; by default each branch's head}
                outdated: {type: boolean, description: "Instead, rebuild the live commit wherever variables have changed"}
                approve: {type: boolean, description: Approve the commit for the sites that need that}
                waves: {type: string, description: "How many sites each wave has reached; by default 1,10%,100%"}
                bake: {type: string, description: The time between waves; by default 5m}
                max_failures: {type: integer, description: After the first wave; by default the larger of 2 and 2 %}
                rate: {type: integer, description: "Starts an hour, instead of the redeploy gate"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [reason]
      responses:
        "201": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/RolloutReceipt"}}}}
        default: {$ref: "#/components/responses/Refused"}
    get:
      summary: List the rollouts under way, and the latest that have ended (viewer, also confined)
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Rollout"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/rollouts/{id}:
    get:
      summary: Show a rollout's waves, and the first 100 failures and sites passed over (viewer, also confined)
      parameters: [{name: id, in: path, required: true, schema: {type: integer, description: The rollout}}]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Rollout"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/rollouts/{id}/cancel:
    post:
      summary: End it, and leave each site as it is (operator, also confined)
      parameters: [{name: id, in: path, required: true, schema: {type: integer, description: The rollout}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/RolloutReceipt"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/rollouts/{id}/pause:
    post:
      summary: Start no more of its builds (operator, also confined)
      parameters: [{name: id, in: path, required: true, schema: {type: integer, description: The rollout}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/RolloutReceipt"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/rollouts/{id}/resume:
    post:
      summary: Go on after a pause or a halt (operator, also confined)
      parameters: [{name: id, in: path, required: true, schema: {type: integer, description: The rollout}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/RolloutReceipt"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/rollouts/{id}/retry:
    post:
      summary: Build again where it failed, and go on (operator, also confined)
      parameters: [{name: id, in: path, required: true, schema: {type: integer, description: The rollout}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/RolloutReceipt"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/rollouts/{id}/revert:
    post:
      summary: Put each site that it touched back on its earlier commit (operator, also confined)
      parameters: [{name: id, in: path, required: true, schema: {type: integer, description: The rollout}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/RolloutReceipt"}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/sites:
    post:
      summary: Add a site (operator)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {type: string, description: The site}
                cap: {type: integer, description: Builds queued or in progress at once}
                backend: {type: string, description: A back end of headgate.toml}
                team: {type: [string, "null"], description: "By default its app, or its name up to the first /"}
                overlap: {type: [string, "null"], enum: [wait, replace, ordered, parallel, ~], description: When a newer commit arrives while its branch builds}
                nightly: {type: array, items: {type: string}, description: Branches to build every night}
                branches: {type: array, items: {type: string}, description: "Build only pushes to these branches, such as main,release/*"}
                repository: {type: string, description: "As owner/name, or its address; by default the site's name"}
                follow: {type: boolean, description: Look for pushes on its forge; the default with a repository}
                pushes: {type: boolean, description: Whether pushes and pull requests build at all}
                production: {type: string, description: Its production branch; by default the repository's default}
                standby: {type: string, description: Another branch that is never torn down}
                previews: {type: boolean, description: "Build pull requests as pr-N, and tear them down once closed"}
                preview_titles: {type: string, description: Preview only those whose title fits this pattern}
                teardown: {type: array, items: {type: string}, description: "Tear down deleted branches that fit these, such as feature/*"}
                skip_markers: {type: array, items: {type: string}, description: "Besides [skip deploy], such as [skip ci]"}
                url: {type: string, description: "Where it is served, such as https://{branch}.{site}.example.org"}
                auto_rollback: {type: boolean, description: Roll a deploy back that fails its checks}
                root: {type: string, description: The folder of the repository in which a checkout is built}
                paths: {type: array, items: {type: string}, description: "Skip a push that changes none of these, such as apps/blog,shared"}
                require: {type: array, items: {type: string}, description: Deploy to production only once these CI results are green}
                after: {type: [string, "null"], description: Only once the commit has worked on SITE or SITE:BRANCH}
                approval: {type: boolean, description: Only once an operator has approved that very commit}
                nightly_at: {type: [string, "null"], description: "A nightly time of its own, such as 02:30"}
                zone: {type: string, description: "The zone of that time, such as Europe/Zurich; by default UTC"}
                parallel_branches: {type: boolean, description: The same as the overlap parallel}
                free_held: {type: boolean, description: Even if that takes waiting builds out of a pause or a window}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [name]
      responses: {"201": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
    get:
      summary: List sites, with their builds against their caps (viewer, also confined)
      parameters:
        - {name: team, in: query, required: false, schema: {type: string, description: Only this team's}}
        - {name: after, in: query, required: false, schema: {type: string, description: The last name of the previous page}}
        - {name: limit, in: query, required: false, schema: {type: integer, description: "At most this many items: by default 100, and up to 1000"}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Site"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/sites/{name}:
    patch:
      summary: Change what is given, and keep the rest (operator, also confined)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The site}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                cap: {type: integer, description: Builds queued or in progress at once}
                backend: {type: string, description: A back end of headgate.toml}
                team: {type: [string, "null"], description: "By default its app, or its name up to the first /"}
                overlap: {type: [string, "null"], enum: [wait, replace, ordered, parallel, ~], description: When a newer commit arrives while its branch builds}
                nightly: {type: array, items: {type: string}, description: Branches to build every night}
                branches: {type: array, items: {type: string}, description: "Build only pushes to these branches, such as main,release/*"}
                repository: {type: string, description: "As owner/name, or its address; by default the site's name"}
                follow: {type: boolean, description: Look for pushes on its forge; the default with a repository}
                pushes: {type: boolean, description: Whether pushes and pull requests build at all}
                production: {type: string, description: Its production branch; by default the repository's default}
                standby: {type: string, description: Another branch that is never torn down}
                previews: {type: boolean, description: "Build pull requests as pr-N, and tear them down once closed"}
                preview_titles: {type: string, description: Preview only those whose title fits this pattern}
                teardown: {type: array, items: {type: string}, description: "Tear down deleted branches that fit these, such as feature/*"}
                skip_markers: {type: array, items: {type: string}, description: "Besides [skip deploy], such as [skip ci]"}
                url: {type: string, description: "Where it is served, such as https://{branch}.{site}.example.org"}
                auto_rollback: {type: boolean, description: Roll a deploy back that fails its checks}
                root: {type: string, description: The folder of the repository in which a checkout is built}
                paths: {type: array, items: {type: string}, description: "Skip a push that changes none of these, such as apps/blog,shared"}
                require: {type: array, items: {type: string}, description: Deploy to production only once these CI results are green}
                after: {type: [string, "null"], description: Only once the commit has worked on SITE or SITE:BRANCH}
                approval: {type: boolean, description: Only once an operator has approved that very commit}
                nightly_at: {type: [string, "null"], description: "A nightly time of its own, such as 02:30"}
                zone: {type: string, description: "The zone of that time, such as Europe/Zurich; by default UTC"}
                parallel_branches: {type: boolean, description: The same as the overlap parallel}
                free_held: {type: boolean, description: Even if that takes waiting builds out of a pause or a window}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
    delete:
      summary: Stop building a site; its history stays (operator)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The site}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
    get:
      summary: Read a site (viewer, also confined)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The site}}]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Site"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/sites/{site}/check:
    post:
      summary: Have the scheduler run a site's checks now (operator, also confined)
      parameters: [{name: site, in: path, required: true, schema: {type: string, description: The site}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {branch: {type: string, description: By default its production branch}, dry_run: {type: boolean, description: Only say what it would do}}
      responses: {"202": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/sites/{site}/rename:
    post:
      summary: Rename a site; its history and its name on the platform stay (operator)
      parameters: [{name: site, in: path, required: true, schema: {type: string, description: The site}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {type: string, description: Its new name}
                free_held: {type: boolean, description: Even if that takes waiting builds out of a pause or a window}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [name]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/sites/{site}/rollback:
    post:
      summary: Deploy an earlier commit at once, and pin the branch to it (operator, also confined)
      parameters: [{name: site, in: path, required: true, schema: {type: string, description: The site}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                branch: {type: string, description: The branch}
                to: {type: integer, description: "A build that succeeded; by default, the last other commit that was live"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [branch, reason]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/sites/{site}/teardown:
    post:
      summary: Destroy the environment of a branch or a preview (operator, also confined)
      parameters: [{name: site, in: path, required: true, schema: {type: string, description: The site}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                branch: {type: string, description: "The branch, or pr-N"}
                done: {type: boolean, description: "It has been destroyed by other means, so only record that"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [branch, reason]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/status:
    get:
      summary: Show the scheduler, the load, the gates, any controls, and troubles (viewer)
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/teams:
    get:
      summary: List teams, with their builds against their caps (viewer, also confined)
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Team"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/timeline:
    get:
      summary: "Print an incident report: the cause, who waited, what was done and what followed (viewer)"
      parameters:
        - {name: since, in: query, required: false, schema: {type: string, description: How far back; by default 4h}}
        - {name: for, in: query, required: false, schema: {type: string, description: How much from then on; by default until now}}
        - {name: format, in: query, required: false, schema: {type: string, enum: [markdown, csv], description: The format; by default Markdown}}
      responses: {"200": {description: Done, content: {text/markdown: {schema: {type: string}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/tokens:
    get:
      summary: List the API's tokens (admin)
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Token"}}}}}
        default: {$ref: "#/components/responses/Refused"}
    post:
      summary: Print a new token, which cannot be shown again (admin)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {type: string, description: What the audit log calls it}
                role: {type: string, enum: [submitter, viewer, operator, admin], description: What it may do}
                site: {type: string, description: Only this site}
                team: {type: string, description: Only this team}
                logs: {type: boolean, description: Let a viewer read logs too}
                retry: {type: boolean, description: Let a viewer of one site or team retry its failed builds}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [name, role]
      responses: {"201": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/NewToken"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/tokens/{name}:
    delete:
      summary: Refuse a token from now on (admin)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The token}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/trends:
    get:
      summary: "Show builds over time: deploys, mean duration, push to live, bad releases and recovery (viewer)"
      parameters: [{name: since, in: query, required: false, schema: {type: string, description: How far back; by default 7d}}]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Trends"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/troubles:
    get:
      summary: List what is wrong now, the worst first (viewer)
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Trouble"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/troubles/{id}/snooze:
    post:
      summary: Keep a trouble quiet for a while; it alerts again if it lasts (operator)
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer, description: "The trouble, as `headgate troubles` lists it"}}
        - {$ref: "#/components/parameters/key"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                for: {type: string, description: "How long, such as 2h; 0s ends a snooze"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [for, reason]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/troubles/{id}/take:
    post:
      summary: Tell the others that you are dealing with a trouble (operator)
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer, description: "The trouble, as `headgate troubles` lists it"}}
        - {$ref: "#/components/parameters/key"}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {give_up: {type: boolean, description: "Instead, say that nobody is"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/usage:
    get:
      summary: "Say who used the builders: builds, failures, builder time and waits (viewer)"
      parameters:
        - {name: since, in: query, required: false, schema: {type: string, description: How far back; by default 7d}}
        - {name: by, in: query, required: false, schema: {type: string, enum: [team, site, source], description: By default team}}
        - {name: csv, in: query, required: false, schema: {type: boolean, description: As CSV}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Usage"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/variables:
    post:
      summary: Set a variable or a secret for a site, a team or an app (operator, also confined)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {type: string, description: The variable}
                value: {type: string, description: "Up to 64 KiB. Without it, the verb reads standard input"}
                secret: {type: boolean, description: "Seal it, so that nobody can read it back, and hide it in logs"}
                site: {type: string, description: For this site}
                team: {type: string, description: For the sites that were given this team}
                app: {type: string, description: For the instances of this app}
                branch: {type: string, description: "Only on the branches that fit this pattern, such as pr-*"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [name]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
    get:
      summary: List variables; for a site, all that reach it and where each comes from (viewer, also confined)
      parameters:
        - {name: site, in: query, required: false, schema: {type: string, description: For this site}}
        - {name: team, in: query, required: false, schema: {type: string, description: For the sites that were given this team}}
        - {name: app, in: query, required: false, schema: {type: string, description: For the instances of this app}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Variable"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/variables/import:
    post:
      summary: Set every variable of a .env file; a bad line stops all (operator, also confined)
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                env: {type: string, description: "The .env file, as text"}
                secret: {type: boolean, description: "Seal it, so that nobody can read it back, and hide it in logs"}
                site: {type: string, description: For this site}
                team: {type: string, description: For the sites that were given this team}
                app: {type: string, description: For the instances of this app}
                branch: {type: string, description: "Only on the branches that fit this pattern, such as pr-*"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [env]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/variables/{name}:
    delete:
      summary: Remove a variable or a secret (operator, also confined)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The variable}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                site: {type: string, description: For this site}
                team: {type: string, description: For the sites that were given this team}
                app: {type: string, description: For the instances of this app}
                branch: {type: string, description: "Only on the branches that fit this pattern, such as pr-*"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/webhooks/{forge}:
    post:
      summary: Take a webhook of github, gitlab or gitea, proved by X-Hub-Signature-256, X-Gitlab-Token or X-Gitea-Signature
      security: []
      parameters: [{name: forge, in: path, required: true, schema: {type: string}}]
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Delivery"}}}}, default: {$ref: "#/components/responses/Refused"}}
  /v1/windows:
    post:
      summary: "Pause builds at a planned time: once, daily or weekly (operator, also confined)"
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                name: {type: string, description: The window}
                from: {type: string, description: "2027-01-05T22:00:00Z for once, 22:00 for daily, or Fri 17:00 for weekly"}
                until: {type: string, description: "Its end, written in the same way"}
                zone: {type: string, description: "Whose clocks count, such as Europe/Zurich; by default UTC"}
                site: {type: string, description: Only this site}
                team: {type: string, description: Only this team}
                gate: {type: string, description: "Only this gate: redeploy, prewarm or nightly"}
                backend: {type: string, description: Only this back end}
                production_only: {type: boolean, description: Let other branches build}
                ramp: {type: integer, description: "Afterwards, at most this many starts a minute until nothing waits"}
                reason: {type: string, description: "Why, for the audit log"}
                dry_run: {type: boolean, description: Only say what it would do}
              required: [name, from, until, reason]
      responses: {"201": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
    get:
      summary: List the planned windows (viewer, also confined)
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Window"}}}}}
        default: {$ref: "#/components/responses/Refused"}
  /v1/windows/{name}:
    delete:
      summary: Remove a window, and end it if it is open (operator, also confined)
      parameters: [{name: name, in: path, required: true, schema: {type: string, description: The window}}, {$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {reason: {type: string, description: "Why, for the audit log"}, dry_run: {type: boolean, description: Only say what it would do}}
      responses: {"200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}, default: {$ref: "#/components/responses/Refused"}}
webhooks:
  build.finished:
    post:
      summary: Signed as Standard Webhooks says, in webhook-id, webhook-timestamp and webhook-signature
      security: []
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                type: {type: string, const: build.finished}
                timestamp: {type: string, format: date-time}
                data:
                  type: object
                  properties:
                    site: {type: string}
                    team: {type: string}
                    app: {type: [string, "null"]}
                    branch: {type: string}
                    production: {type: boolean}
                    url: {type: [string, "null"]}
                    build: {type: integer}
                    commit: {type: [string, "null"]}
                    action: {type: string}
                    source: {type: string}
                    state: {type: string, description: "success, error, cancelled or skipped"}
                    message: {type: [string, "null"]}
      responses: {"2XX": {description: Delivered. Any other answer has it sent again}}
  deployment.live:
    post:
      summary: Signed as Standard Webhooks says, in webhook-id, webhook-timestamp and webhook-signature
      security: []
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                type: {type: string, const: deployment.live}
                timestamp: {type: string, format: date-time}
                data:
                  type: object
                  properties:
                    site: {type: string}
                    team: {type: string}
                    app: {type: [string, "null"]}
                    branch: {type: string}
                    production: {type: boolean}
                    url: {type: [string, "null"]}
                    build: {type: integer}
                    commit: {type: [string, "null"]}
                    action: {type: string}
                    source: {type: string}
                    state: {type: string, description: "success, error, cancelled or skipped"}
                    message: {type: [string, "null"]}
      responses: {"2XX": {description: Delivered. Any other answer has it sent again}}
  deployment.judged:
    post:
      summary: Signed as Standard Webhooks says, in webhook-id, webhook-timestamp and webhook-signature
      security: []
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                type: {type: string, const: deployment.judged}
                timestamp: {type: string, format: date-time}
                data:
                  type: object
                  properties:
                    site: {type: string}
                    team: {type: string}
                    app: {type: [string, "null"]}
                    branch: {type: string}
                    production: {type: boolean}
                    url: {type: [string, "null"]}
                    build: {type: integer}
                    commit: {type: [string, "null"]}
                    verdict: {type: string, description: "good, bad or unknown"}
                    message: {type: [string, "null"]}
      responses: {"2XX": {description: Delivered. Any other answer has it sent again}}
  environment.removed:
    post:
      summary: Signed as Standard Webhooks says, in webhook-id, webhook-timestamp and webhook-signature
      security: []
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                type: {type: string, const: environment.removed}
                timestamp: {type: string, format: date-time}
                data:
                  type: object
                  properties:
                    site: {type: string}
                    team: {type: string}
                    app: {type: [string, "null"]}
                    branch: {type: string}
                    production: {type: boolean}
                    url: {type: [string, "null"]}
                    build: {type: integer}
                    commit: {type: [string, "null"]}
                    action: {type: string}
                    source: {type: string}
                    state: {type: string, description: "success, error, cancelled or skipped"}
                    message: {type: [string, "null"]}
      responses: {"2XX": {description: Delivered. Any other answer has it sent again}}
  rollout.halted:
    post:
      summary: Signed as Standard Webhooks says, in webhook-id, webhook-timestamp and webhook-signature
      security: []
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                type: {type: string, const: rollout.halted}
                timestamp: {type: string, format: date-time}
                data:
                  type: object
                  properties:
                    rollout: {type: integer}
                    app: {type: [string, "null"]}
                    commit: {type: [string, "null"]}
                    message: {type: [string, "null"], description: Why it has halted}
      responses: {"2XX": {description: Delivered. Any other answer has it sent again}}
  rollout.done:
    post:
      summary: Signed as Standard Webhooks says, in webhook-id, webhook-timestamp and webhook-signature
      security: []
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                type: {type: string, const: rollout.done}
                timestamp: {type: string, format: date-time}
                data:
                  type: object
                  properties:
                    rollout: {type: integer}
                    app: {type: [string, "null"]}
                    commit: {type: [string, "null"]}
                    message: {type: [string, "null"], description: Why it has halted}
      responses: {"2XX": {description: Delivered. Any other answer has it sent again}}
  instance.claimed:
    post:
      summary: Signed as Standard Webhooks says, in webhook-id, webhook-timestamp and webhook-signature
      security: []
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                type: {type: string, const: instance.claimed}
                timestamp: {type: string, format: date-time}
                data:
                  type: object
                  properties:
                    site: {type: string}
                    team: {type: string}
                    app: {type: [string, "null"]}
                    branch: {type: string}
                    production: {type: boolean}
                    url: {type: [string, "null"]}
                    expires_at: {type: [string, "null"], format: date-time, description: "When its trial ends, or ended"}
      responses: {"2XX": {description: Delivered. Any other answer has it sent again}}
  instance.expired:
    post:
      summary: Signed as Standard Webhooks says, in webhook-id, webhook-timestamp and webhook-signature
      security: []
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                type: {type: string, const: instance.expired}
                timestamp: {type: string, format: date-time}
                data:
                  type: object
                  properties:
                    site: {type: string}
                    team: {type: string}
                    app: {type: [string, "null"]}
                    branch: {type: string}
                    production: {type: boolean}
                    url: {type: [string, "null"]}
                    expires_at: {type: [string, "null"], format: date-time, description: "When its trial ends, or ended"}
      responses: {"2XX": {description: Delivered. Any other answer has it sent again}}
  instance.removed:
    post:
      summary: Signed as Standard Webhooks says, in webhook-id, webhook-timestamp and webhook-signature
      security: []
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                type: {type: string, const: instance.removed}
                timestamp: {type: string, format: date-time}
                data:
                  type: object
                  properties:
                    site: {type: string}
                    team: {type: string}
                    app: {type: [string, "null"]}
                    branch: {type: string}
                    production: {type: boolean}
                    url: {type: [string, "null"]}
                    expires_at: {type: [string, "null"], format: date-time, description: "When its trial ends, or ended"}
      responses: {"2XX": {description: Delivered. Any other answer has it sent again}}
  test:
    post:
      summary: Signed as Standard Webhooks says, in webhook-id, webhook-timestamp and webhook-signature
      security: []
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {type: {type: string, const: test}, timestamp: {type: string, format: date-time}, data: {type: object, properties: {}}}}
      responses: {"2XX": {description: Delivered. Any other answer has it sent again}}
components:
  securitySchemes: {token: {type: http, scheme: bearer}}
  parameters: {key: {name: Idempotency-Key, in: header, description: "A repeat changes nothing, and gets the first answer", schema: {type: string}}}
  responses: {Refused: {description: A refusal, content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}}}
  schemas:
    Receipt:
      type: object
      properties:
        summary: {type: string}
        notes: {type: array, items: {type: string}}
        builds:
          type: array
          items:
            type: object
            properties:
              id: {type: integer}
              site: {type: string}
              branch: {type: string}
              commit: {type: [string, "null"]}
              subject: {type: [string, "null"], description: "Of its commit, as are author and commit_link"}
              author: {type: [string, "null"]}
              commit_link: {type: [string, "null"]}
              source:
                type: string
                enum: [push, manual, api, site-created, site-updated, domain, claim, redeploy, prewarm, nightly, removal, external, bulk-push, rollback, rollout, revert, hook]
              action: {type: string, enum: [deploy, create, remove, teardown]}
              state: {type: string, enum: [pending, queued, tasked, processing, success, error, cancelled, skipped]}
              reasons:
                type: array
                items:
                  type: object
                  properties:
                    code:
                      type: string
                      enum: [cancelling, no_scheduler, restored, paused, pinned, rejected, halted, rollout, ci, after, approval, window, secret_locked, backend_missing, backend_unhealthy, ramp, branch_busy, site_cap, team_cap, gate, bulk_share, backend_cap, global_cap, publishers]
                    text: {type: string}
                    builds: {type: array, items: {type: integer}}
                    control: {type: [integer, "null"]}
              requested_at: {type: string, format: date-time}
              started_at: {type: [string, "null"], format: date-time}
              finished_at: {type: [string, "null"], format: date-time}
              requests: {type: integer}
              retry_of: {type: [integer, "null"]}
              backend: {type: [string, "null"]}
              reference: {type: [string, "null"]}
              built_commit: {type: [string, "null"]}
              step: {type: [string, "null"]}
              link: {type: [string, "null"]}
              publishing: {type: [string, "null"], enum: [unasked, later, asked, granted, ~], description: Of a build in progress that has a publish step}
              republishes: {type: [integer, "null"], description: "The build whose kept deploy it publishes again, instead of building"}
              stopping: {type: boolean}
              cause: {type: [integer, "null"], description: Of a build that failed}
              usual_s: {type: [number, "null"], description: "Of a deploy that succeeded: how long those of its branch usually took"}
              slow: {type: boolean}
              message: {type: [string, "null"]}
        undo: {type: array, items: {type: integer}, description: The audit entries that would reverse it}
        control: {type: integer, description: The control under which a large change is worked off}
        shed: {type: array, items: {type: string}, description: Unclaimed instances that the pre-warm pass will now destroy}
        risks: {type: array, items: {type: string}, description: What it does that needs confirming}
    RolloutReceipt:
      type: object
      properties:
        summary: {type: string}
        notes: {type: array, items: {type: string}}
        builds:
          type: array
          items:
            type: object
            properties:
              id: {type: integer}
              site: {type: string}
              branch: {type: string}
              commit: {type: [string, "null"]}
              subject: {type: [string, "null"], description: "Of its commit, as are author and commit_link"}
              author: {type: [string, "null"]}
              commit_link: {type: [string, "null"]}
              source:
                type: string
                enum: [push, manual, api, site-created, site-updated, domain, claim, redeploy, prewarm, nightly, removal, external, bulk-push, rollback, rollout, revert, hook]
              action: {type: string, enum: [deploy, create, remove, teardown]}
              state: {type: string, enum: [pending, queued, tasked, processing, success, error, cancelled, skipped]}
              reasons:
                type: array
                items:
                  type: object
                  properties:
                    code:
                      type: string
                      enum: [cancelling, no_scheduler, restored, paused, pinned, rejected, halted, rollout, ci, after, approval, window, secret_locked, backend_missing, backend_unhealthy, ramp, branch_busy, site_cap, team_cap, gate, bulk_share, backend_cap, global_cap, publishers]
                    text: {type: string}
                    builds: {type: array, items: {type: integer}}
                    control: {type: [integer, "null"]}
              requested_at: {type: string, format: date-time}
              started_at: {type: [string, "null"], format: date-time}
              finished_at: {type: [string, "null"], format: date-time}
              requests: {type: integer}
              retry_of: {type: [integer, "null"]}
              backend: {type: [string, "null"]}
              reference: {type: [string, "null"]}
              built_commit: {type: [string, "null"]}
              step: {type: [string, "null"]}
              link: {type: [string, "null"]}
              publishing: {type: [string, "null"], enum: [unasked, later, asked, granted, ~], description: Of a build in progress that has a publish step}
              republishes: {type: [integer, "null"], description: "The build whose kept deploy it publishes again, instead of building"}
              stopping: {type: boolean}
              cause: {type: [integer, "null"], description: Of a build that failed}
              usual_s: {type: [number, "null"], description: "Of a deploy that succeeded: how long those of its branch usually took"}
              slow: {type: boolean}
              message: {type: [string, "null"]}
        undo: {type: array, items: {type: integer}, description: The audit entries that would reverse it}
        control: {type: integer, description: The control under which a large change is worked off}
        shed: {type: array, items: {type: string}, description: Unclaimed instances that the pre-warm pass will now destroy}
        risks: {type: array, items: {type: string}, description: What it does that needs confirming}
        id: {type: integer}
        name: {type: string}
        commit: {type: [string, "null"]}
        state: {type: string, enum: [running, baking, paused, halted, done, cancelled, reverting, reverted]}
        standing: {type: string}
        targets: {type: integer}
        waiting: {type: integer}
        building: {type: integer}
        succeeded: {type: integer}
        failed: {type: integer}
        passed_over: {type: integer}
        reverting: {type: integer}
        reverted: {type: integer}
        not_reverted: {type: integer}
        held: {type: integer}
        checking: {type: integer}
        unproven: {type: integer}
        wave: {type: integer, description: From 1}
        waves:
          type: array
          items:
            type: object
            properties:
              targets: {type: integer}
              waiting: {type: integer}
              building: {type: integer}
              succeeded: {type: integer}
              failed: {type: integer}
              passed_over: {type: integer}
              reverting: {type: integer}
              reverted: {type: integer}
              not_reverted: {type: integer}
              held: {type: integer}
              checking: {type: integer}
              unproven: {type: integer}
        bake_s: {type: integer}
        max_failures: {type: [integer, "null"]}
        rate: {type: [integer, "null"]}
        owner: {type: string}
        reason: {type: string}
        started_at: {type: string, format: date-time}
        next_wave_at: {type: [string, "null"], format: date-time}
        ends_at: {type: [string, "null"], format: date-time}
        ended_at: {type: [string, "null"], format: date-time}
        hold: {type: [integer, "null"], description: The control that keeps other bulk work from carrying the release}
        failures: {type: array, items: {type: object, properties: {site: {type: string}, error: {type: string}}}}
        sites_passed_over: {type: array, items: {type: object, properties: {site: {type: string}, why: {type: string}}}}
        sites_not_reverted: {type: array, items: {type: object, properties: {site: {type: string}, why: {type: string}}}}
        sites_unproven: {type: array, items: {type: object, properties: {site: {type: string}, why: {type: string}}}}
    Build:
      type: object
      properties:
        id: {type: integer}
        site: {type: string}
        branch: {type: string}
        commit: {type: [string, "null"]}
        subject: {type: [string, "null"], description: "Of its commit, as are author and commit_link"}
        author: {type: [string, "null"]}
        commit_link: {type: [string, "null"]}
        source:
          type: string
          enum: [push, manual, api, site-created, site-updated, domain, claim, redeploy, prewarm, nightly, removal, external, bulk-push, rollback, rollout, revert, hook]
        action: {type: string, enum: [deploy, create, remove, teardown]}
        state: {type: string, enum: [pending, queued, tasked, processing, success, error, cancelled, skipped]}
        reasons:
          type: array
          items:
            type: object
            properties:
              code:
                type: string
                enum: [cancelling, no_scheduler, restored, paused, pinned, rejected, halted, rollout, ci, after, approval, window, secret_locked, backend_missing, backend_unhealthy, ramp, branch_busy, site_cap, team_cap, gate, bulk_share, backend_cap, global_cap, publishers]
              text: {type: string}
              builds: {type: array, items: {type: integer}}
              control: {type: [integer, "null"]}
        requested_at: {type: string, format: date-time}
        started_at: {type: [string, "null"], format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
        requests: {type: integer}
        retry_of: {type: [integer, "null"]}
        backend: {type: [string, "null"]}
        reference: {type: [string, "null"]}
        built_commit: {type: [string, "null"]}
        step: {type: [string, "null"]}
        link: {type: [string, "null"]}
        publishing: {type: [string, "null"], enum: [unasked, later, asked, granted, ~], description: Of a build in progress that has a publish step}
        republishes: {type: [integer, "null"], description: "The build whose kept deploy it publishes again, instead of building"}
        stopping: {type: boolean}
        cause: {type: [integer, "null"], description: Of a build that failed}
        usual_s: {type: [number, "null"], description: "Of a deploy that succeeded: how long those of its branch usually took"}
        slow: {type: boolean}
        message: {type: [string, "null"]}
    Site:
      type: object
      properties:
        name: {type: string}
        backend: {type: [string, "null"]}
        team: {type: string}
        overlap: {type: string, enum: [wait, replace, ordered, parallel]}
        nightly: {type: array, items: {type: string}}
        branches: {type: array, items: {type: string}}
        repository: {type: string}
        follow: {type: [boolean, "null"]}
        pushes: {type: boolean}
        production: {type: [string, "null"]}
        standby: {type: [string, "null"]}
        previews: {type: boolean}
        preview_titles: {type: [string, "null"]}
        teardown: {type: array, items: {type: string}}
        skip_markers: {type: array, items: {type: string}}
        url: {type: [string, "null"]}
        auto_rollback: {type: boolean}
        root: {type: [string, "null"]}
        paths: {type: array, items: {type: string}}
        require: {type: array, items: {type: string}}
        after: {type: [string, "null"]}
        approval: {type: boolean}
        nightly_at: {type: [string, "null"]}
        zone: {type: [string, "null"]}
        team_chosen: {type: boolean}
        parallel_branches: {type: boolean}
        followed: {type: boolean}
        platform_name: {type: string}
        cap: {type: integer}
        cap_origin: {type: string, enum: [default, environment, setting, override]}
        cap_inherited: {type: boolean}
        cap_revision: {type: integer}
        build_timeout: {type: integer}
        paused: {type: boolean}
        failing: {type: boolean}
        in_progress: {type: integer}
        queued: {type: integer}
        pending: {type: integer}
    SiteWithBranches:
      type: object
      properties:
        name: {type: string}
        backend: {type: [string, "null"]}
        team: {type: string}
        overlap: {type: string, enum: [wait, replace, ordered, parallel]}
        nightly: {type: array, items: {type: string}}
        branches:
          type: array
          items:
            type: object
            properties:
              branch: {type: string}
              production: {type: boolean}
              live_commit: {type: [string, "null"]}
              live_subject: {type: [string, "null"]}
              live_author: {type: [string, "null"]}
              live_link: {type: [string, "null"]}
              live_since: {type: [string, "null"], format: date-time}
              live_build: {type: [integer, "null"]}
              last_result: {type: [string, "null"], enum: [pending, queued, tasked, processing, success, error, cancelled, skipped, ~]}
              results: {type: array, items: {type: string, enum: [pending, queued, tasked, processing, success, error, cancelled, skipped]}, description: Oldest first}
              failing: {type: boolean}
              verdict: {type: string, enum: [unchecked, checking, good, bad, unknown]}
              error: {type: [string, "null"]}
              pin:
                type: [object, "null"]
                properties:
                  id: {type: integer}
                  kind: {type: string, enum: [pause, drain, override, ramp, backlog, restore, cancel, promote, pin, halt, hold, window]}
                  scope: {type: object}
                  owner: {type: string}
                  reason: {type: [string, "null"]}
                  created_at: {type: string, format: date-time}
                  expires_at: {type: [string, "null"], format: date-time}
                  drained_at: {type: [string, "null"], format: date-time}
                  limit:
                    type: [string, "null"]
                    enum: [global_cap, site_cap, backend_cap, bulk_share, gate_rate, build_timeout, handoff_timeout, keep_free, self_protection, waiting_limit, team_cap, derived_teams, log_storage, keep_builds, ~]
                  subject: {type: [string, "null"], description: "A pin's branch, the work that is halted, or the name of a window or a rollout"}
                  commit: {type: [string, "null"]}
                  rollout: {type: [integer, "null"]}
                  value: {type: [integer, "null"]}
                  progress: {type: [object, "null"], properties: {done: {type: integer}, total: {type: integer}}}
        repository: {type: string}
        follow: {type: [boolean, "null"]}
        pushes: {type: boolean}
        production: {type: [string, "null"]}
        standby: {type: [string, "null"]}
        previews: {type: boolean}
        preview_titles: {type: [string, "null"]}
        teardown: {type: array, items: {type: string}}
        skip_markers: {type: array, items: {type: string}}
        url: {type: [string, "null"]}
        auto_rollback: {type: boolean}
        root: {type: [string, "null"]}
        paths: {type: array, items: {type: string}}
        require: {type: array, items: {type: string}}
        after: {type: [string, "null"]}
        approval: {type: boolean}
        nightly_at: {type: [string, "null"]}
        zone: {type: [string, "null"]}
        team_chosen: {type: boolean}
        parallel_branches: {type: boolean}
        followed: {type: boolean}
        platform_name: {type: string}
        cap: {type: integer}
        cap_origin: {type: string, enum: [default, environment, setting, override]}
        cap_inherited: {type: boolean}
        cap_revision: {type: integer}
        build_timeout: {type: integer}
        paused: {type: boolean}
        failing: {type: boolean}
        in_progress: {type: integer}
        queued: {type: integer}
        pending: {type: integer}
        branch_patterns: {type: array, items: {type: string}}
    Environment:
      type: object
      properties:
        site: {type: string}
        branch: {type: string}
        production: {type: boolean}
        preview: {type: boolean}
        live_commit: {type: [string, "null"]}
        live_subject: {type: [string, "null"]}
        live_author: {type: [string, "null"]}
        live_link: {type: [string, "null"]}
        live_since: {type: [string, "null"], format: date-time}
        live_build: {type: [integer, "null"]}
        wanted: {type: string, enum: [nothing, commit, head, gone]}
        wanted_commit: {type: [string, "null"], description: "Null for a head that is not known, and once it is wanted gone"}
        wanted_subject: {type: [string, "null"]}
        wanted_author: {type: [string, "null"]}
        wanted_link: {type: [string, "null"]}
        behind: {type: [string, "null"], description: "The code of a reason to wait, or building, failed, cancelled, skipped, rejected or leftover"}
        why: {type: [string, "null"]}
        build: {type: [integer, "null"], description: "The build that brings what is wanted, or that failed to"}
        rejected: {type: array, items: {type: string}}
        pin: {type: [integer, "null"]}
        url: {type: [string, "null"]}
        verdict: {type: string, enum: [unchecked, checking, good, bad, unknown]}
        finding: {type: [string, "null"], description: What its checks last saw}
        well: {type: boolean, description: Whether it passed when it was last checked}
        being_checked: {type: boolean, description: Whether a check that someone asked for has yet to end}
        outdated: {type: boolean, description: Whether its variables or its root have changed since it was built}
    Deployment:
      type: object
      properties:
        commit: {type: [string, "null"]}
        subject: {type: [string, "null"]}
        author: {type: [string, "null"]}
        link: {type: [string, "null"]}
        build: {type: [integer, "null"], description: Null for a commit that an import named}
        at: {type: [string, "null"], format: date-time}
        live: {type: boolean}
        rejected: {type: boolean}
        kept: {type: boolean, description: Whether going back to it needs no build}
        verdict: {type: string, enum: [unchecked, checking, good, bad, unknown]}
    Variable:
      type: object
      properties:
        name: {type: string}
        value: {type: [string, "null"], description: Null for a secret}
        secret: {type: boolean}
        site: {type: [string, "null"]}
        team: {type: [string, "null"]}
        app: {type: [string, "null"]}
        branch: {type: [string, "null"], description: The pattern of the branches that get it}
        set_by: {type: string}
        set_at: {type: string, format: date-time}
        note: {type: [string, "null"], description: Why builds do not get it}
    Team:
      type: object
      properties:
        name: {type: string}
        sites: {type: integer}
        cap: {type: [integer, "null"]}
        paused: {type: boolean}
        failing_sites: {type: integer}
        oldest_wait_s: {type: [integer, "null"]}
        in_progress: {type: integer}
        queued: {type: integer}
        pending: {type: integer}
    App:
      type: object
      properties:
        name: {type: string}
        backend: {type: [string, "null"]}
        branch: {type: [string, "null"]}
        redeploy_days: {type: [integer, "null"]}
        beta_days: {type: [integer, "null"]}
        pool: {type: [integer, "null"]}
        refresh_days: {type: [integer, "null"]}
        prewarm: {type: boolean}
        repository: {type: [string, "null"]}
        pushes: {type: boolean}
        url: {type: [string, "null"]}
        auto_rollback: {type: boolean}
        root: {type: [string, "null"]}
        paths: {type: array, items: {type: string}}
        require: {type: array, items: {type: string}}
        after: {type: [string, "null"]}
        approval: {type: boolean}
        nightly_at: {type: [string, "null"]}
        zone: {type: [string, "null"]}
        trial_days: {type: [integer, "null"]}
        remove_expired_after: {type: [string, "null"]}
        ready: {type: integer}
        creating: {type: integer}
        stale: {type: integer}
        claimed: {type: integer}
        removing: {type: integer}
        failed: {type: integer}
        failing: {type: integer}
        commits: {type: object, description: How many instances run each commit}
        backing_off_until: {type: [string, "null"], format: date-time}
    Instance:
      type: object
      properties:
        name: {type: string}
        app: {type: string}
        status: {type: string, enum: [creating, unclaimed, claimed, removing, removed, failed]}
        branch: {type: string}
        created_at: {type: string, format: date-time}
        claimed_at: {type: [string, "null"], format: date-time}
        last_deployed_at: {type: [string, "null"], format: date-time}
        next_redeploy_at: {type: [string, "null"], format: date-time}
        trial: {type: boolean}
        expires_at: {type: [string, "null"], format: date-time, description: "When its trial ends, or ended"}
        expired: {type: boolean}
        url: {type: [string, "null"]}
        beta: {type: boolean}
    Rollout:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        commit: {type: [string, "null"]}
        state: {type: string, enum: [running, baking, paused, halted, done, cancelled, reverting, reverted]}
        standing: {type: string}
        targets: {type: integer}
        waiting: {type: integer}
        building: {type: integer}
        succeeded: {type: integer}
        failed: {type: integer}
        passed_over: {type: integer}
        reverting: {type: integer}
        reverted: {type: integer}
        not_reverted: {type: integer}
        held: {type: integer}
        checking: {type: integer}
        unproven: {type: integer}
        wave: {type: integer, description: From 1}
        waves:
          type: array
          items:
            type: object
            properties:
              targets: {type: integer}
              waiting: {type: integer}
              building: {type: integer}
              succeeded: {type: integer}
              failed: {type: integer}
              passed_over: {type: integer}
              reverting: {type: integer}
              reverted: {type: integer}
              not_reverted: {type: integer}
              held: {type: integer}
              checking: {type: integer}
              unproven: {type: integer}
        bake_s: {type: integer}
        max_failures: {type: [integer, "null"]}
        rate: {type: [integer, "null"]}
        owner: {type: string}
        reason: {type: string}
        started_at: {type: string, format: date-time}
        next_wave_at: {type: [string, "null"], format: date-time}
        ends_at: {type: [string, "null"], format: date-time}
        ended_at: {type: [string, "null"], format: date-time}
        hold: {type: [integer, "null"], description: The control that keeps other bulk work from carrying the release}
        failures: {type: array, items: {type: object, properties: {site: {type: string}, error: {type: string}}}}
        sites_passed_over: {type: array, items: {type: object, properties: {site: {type: string}, why: {type: string}}}}
        sites_not_reverted: {type: array, items: {type: object, properties: {site: {type: string}, why: {type: string}}}}
        sites_unproven: {type: array, items: {type: object, properties: {site: {type: string}, why: {type: string}}}}
    Status:
      type: object
      properties:
        now: {type: string, format: date-time}
        leader: {type: [object, "null"], properties: {host: {type: string}, kind: {type: string, enum: [console, serve]}, term: {type: integer}}}
        in_progress: {type: integer}
        queued: {type: integer}
        pending: {type: integer}
        oldest_wait_s: {type: [integer, "null"]}
        paused: {type: boolean}
        failing_sites: {type: integer}
        global_cap: {type: integer}
        site_cap: {type: integer}
        limits: {type: object, description: "By name, each with its value, origin, unit and revision"}
        gates:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              rate:
                type: object
                properties:
                  value: {type: [integer, "null"]}
                  origin: {type: string, enum: [default, environment, setting, override]}
                  unit: {type: string}
                  revision: {type: integer}
              used: {type: integer}
              opens_at: {type: [string, "null"], format: date-time}
              paused: {type: boolean}
              in_progress: {type: integer}
              waiting: {type: integer}
              due: {type: integer}
              schedule: {type: string}
              next_pass_at: {type: [string, "null"], format: date-time}
        backends:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              kind: {type: [string, "null"]}
              configured: {type: boolean}
              healthy: {type: boolean}
              trouble: {type: [string, "null"]}
              cap: {type: [integer, "null"]}
              protected_cap: {type: [integer, "null"]}
              in_progress: {type: integer}
              queued: {type: integer}
              pending: {type: integer}
        controls:
          type: array
          items:
            type: object
            properties:
              id: {type: integer}
              kind: {type: string, enum: [pause, drain, override, ramp, backlog, restore, cancel, promote, pin, halt, hold, window]}
              scope: {type: object}
              owner: {type: string}
              reason: {type: [string, "null"]}
              created_at: {type: string, format: date-time}
              expires_at: {type: [string, "null"], format: date-time}
              drained_at: {type: [string, "null"], format: date-time}
              limit:
                type: [string, "null"]
                enum: [global_cap, site_cap, backend_cap, bulk_share, gate_rate, build_timeout, handoff_timeout, keep_free, self_protection, waiting_limit, team_cap, derived_teams, log_storage, keep_builds, ~]
              subject: {type: [string, "null"], description: "A pin's branch, the work that is halted, or the name of a window or a rollout"}
              commit: {type: [string, "null"]}
              rollout: {type: [integer, "null"]}
              value: {type: [integer, "null"]}
              progress: {type: [object, "null"], properties: {done: {type: integer}, total: {type: integer}}}
        troubles:
          type: array
          items:
            type: object
            properties:
              id: {type: [integer, "null"], description: "Null until a scheduler has noticed it, which takes seconds"}
              code:
                type: string
                enum: [no_scheduler, backend, failures, outage, bad_deploy, stuck, teardown, set_aside, restored, waiting_limit, flood, slow, forge, events, no_ci, long_wait, unmatched_push, old_pause, old_pin, pool_empty]
              subject: {type: [string, "null"]}
              text: {type: string}
              severe: {type: boolean}
              since: {type: [string, "null"], format: date-time}
              cause: {type: [integer, "null"]}
              taken_by: {type: [string, "null"]}
              care: {type: [string, "null"], description: "Who has taken or snoozed it, in words"}
              snoozed_until: {type: [string, "null"], format: date-time}
              snooze_reason: {type: [string, "null"]}
    Control:
      type: object
      properties:
        id: {type: integer}
        kind: {type: string, enum: [pause, drain, override, ramp, backlog, restore, cancel, promote, pin, halt, hold, window]}
        scope: {type: object}
        owner: {type: string}
        reason: {type: [string, "null"]}
        created_at: {type: string, format: date-time}
        expires_at: {type: [string, "null"], format: date-time}
        drained_at: {type: [string, "null"], format: date-time}
        limit:
          type: [string, "null"]
          enum: [global_cap, site_cap, backend_cap, bulk_share, gate_rate, build_timeout, handoff_timeout, keep_free, self_protection, waiting_limit, team_cap, derived_teams, log_storage, keep_builds, ~]
        subject: {type: [string, "null"], description: "A pin's branch, the work that is halted, or the name of a window or a rollout"}
        commit: {type: [string, "null"]}
        rollout: {type: [integer, "null"]}
        value: {type: [integer, "null"]}
        progress: {type: [object, "null"], properties: {done: {type: integer}, total: {type: integer}}}
    Window:
      type: object
      properties:
        name: {type: string}
        scope: {type: object}
        production_only: {type: boolean}
        repeat: {type: string, enum: [once, daily, weekly]}
        times: {type: string}
        zone: {type: string}
        ramp: {type: [integer, "null"]}
        owner: {type: string}
        reason: {type: string}
        control: {type: [integer, "null"], description: While it is open}
        open_until: {type: [string, "null"], format: date-time}
        next_from: {type: [string, "null"], format: date-time}
        next_until: {type: [string, "null"], format: date-time}
    Limit:
      type: object
      properties:
        name:
          type: string
          enum: [global_cap, site_cap, backend_cap, bulk_share, gate_rate, build_timeout, handoff_timeout, keep_free, self_protection, waiting_limit, team_cap, derived_teams, log_storage, keep_builds]
        of: {type: string}
        value: {type: [integer, "null"]}
        origin: {type: string, enum: [default, environment, setting, override]}
        unit: {type: string}
        revision: {type: integer}
    Gate:
      type: object
      properties:
        name: {type: string}
        rate:
          type: object
          properties:
            value: {type: [integer, "null"]}
            origin: {type: string, enum: [default, environment, setting, override]}
            unit: {type: string}
            revision: {type: integer}
        used: {type: integer}
        opens_at: {type: [string, "null"], format: date-time}
        paused: {type: boolean}
        in_progress: {type: integer}
        waiting: {type: integer}
        due: {type: integer}
        schedule: {type: string}
        next_pass_at: {type: [string, "null"], format: date-time}
    PassRun:
      type: object
      properties:
        pass: {type: string, enum: [pending, redeploy, prewarm, nightly]}
        at: {type: string, format: date-time}
        actor: {type: string}
        summary: {type: string}
        chosen: {type: array, items: {type: string}}
        left: {type: array, items: {type: string}}
    AuditEntry:
      type: object
      properties:
        id: {type: integer}
        at: {type: string, format: date-time}
        actor: {type: string}
        database_user: {type: string}
        via: {type: string, enum: [scheduler, console, cli, http]}
        action: {type: string}
        scope: {type: object}
        summary: {type: string}
        reason: {type: [string, "null"]}
        control: {type: [integer, "null"]}
    Usage:
      type: object
      properties:
        name: {type: string}
        builds: {type: integer}
        failed: {type: integer}
        builder_s: {type: number}
        mean_duration_s: {type: number}
        wait_s: {type: number}
        mean_wait_s: {type: number}
        longest_wait_s: {type: number}
    Delivery:
      type: object
      properties:
        at: {type: string, format: date-time}
        forge: {type: string}
        repository: {type: [string, "null"]}
        branch: {type: [string, "null"]}
        verdict: {type: string, enum: [built, held, deleted, late, ignored, refused]}
        result: {type: string}
        build: {type: [integer, "null"]}
        sites: {type: array, items: {type: string}}
    Approval:
      type: object
      properties:
        site: {type: string}
        branch: {type: string}
        commit: {type: string}
        subject: {type: [string, "null"]}
        author: {type: [string, "null"]}
        link: {type: [string, "null"]}
        requested_at: {type: string, format: date-time}
        live_commit: {type: [string, "null"]}
        commits_since: {type: array, items: {type: string}, description: It and the earlier ones that were requested since the live one}
        changes_link: {type: [string, "null"]}
        also_needs: {type: [string, "null"]}
        of_fork: {type: boolean}
    Hook:
      type: object
      properties: {id: {type: integer}, site: {type: string}, branch: {type: string}, created_by: {type: string}, created_at: {type: string, format: date-time}}
    NewHook:
      type: object
      properties:
        id: {type: integer}
        site: {type: string}
        branch: {type: string}
        created_by: {type: string}
        created_at: {type: string, format: date-time}
        url: {type: [string, "null"], description: Null in a dry run}
    Destination:
      type: object
      properties:
        name: {type: string}
        chat: {type: boolean}
        types: {type: array, items: {type: string}}
        teams: {type: array, items: {type: string}}
        sites: {type: array, items: {type: string}}
        waiting: {type: integer, description: At most so many}
        dropped: {type: integer}
        fault: {type: [string, "null"]}
        failing_since: {type: [string, "null"], format: date-time}
        deliveries:
          type: array
          items:
            type: object
            properties:
              event: {type: string}
              type:
                type: string
                enum: [build.finished, deployment.live, deployment.judged, environment.removed, rollout.halted, rollout.done, instance.claimed, instance.expired, instance.removed, production.failing, production.recovered, test]
              site: {type: [string, "null"]}
              at: {type: string, format: date-time}
              delivered: {type: boolean}
              answer: {type: string}
    Cause:
      type: object
      properties:
        id: {type: integer}
        line: {type: string, description: Of its latest failure. Only those who may read logs get a line of the log}
        pattern: {type: string, description: "The line, with … wherever its failures differ"}
        builds: {type: integer}
        sites: {type: integer}
        teams: {type: integer}
        failing: {type: integer, description: The sites that still fail by it}
        first_at: {type: string, format: date-time}
        last_at: {type: string, format: date-time}
        last_build: {type: integer}
        new: {type: boolean, description: Whether the week before did not see it}
        shared:
          type: array
          items:
            type: object
            properties: {kind: {type: string, enum: [variable, commit, backend, team, site, time]}, value: {type: [string, "null"]}, text: {type: string}}
        evidence: {type: [string, "null"]}
        retried_first: {type: [integer, "null"], description: The others are retried if this build succeeds}
    Trouble:
      type: object
      properties:
        id: {type: [integer, "null"], description: "Null until a scheduler has noticed it, which takes seconds"}
        code:
          type: string
          enum: [no_scheduler, backend, failures, outage, bad_deploy, stuck, teardown, set_aside, restored, waiting_limit, flood, slow, forge, events, no_ci, long_wait, unmatched_push, old_pause, old_pin, pool_empty]
        subject: {type: [string, "null"]}
        text: {type: string}
        severe: {type: boolean}
        since: {type: [string, "null"], format: date-time}
        cause: {type: [integer, "null"]}
        taken_by: {type: [string, "null"]}
        care: {type: [string, "null"], description: "Who has taken or snoozed it, in words"}
        snoozed_until: {type: [string, "null"], format: date-time}
        snooze_reason: {type: [string, "null"]}
    CommitWays:
      type: object
      properties:
        commit: {type: string}
        subject: {type: [string, "null"]}
        author: {type: [string, "null"]}
        link: {type: [string, "null"]}
        ways:
          type: array
          items:
            type: object
            properties:
              site: {type: [string, "null"], description: "Null for a push that no site looked at, such as a late one"}
              branch: {type: string}
              stage: {type: string, enum: [failed, bad, rejected, waiting, building, cancelled, ignored, replaced, was_live, live]}
              text: {type: string}
              build: {type: [integer, "null"]}
              verdict: {type: string, enum: [unchecked, checking, good, bad, unknown]}
              steps: {type: array, items: {type: object, properties: {at: {type: string, format: date-time}, text: {type: string}}}}
        remarks: {type: array, items: {type: string}}
    Handover:
      type: object
      properties:
        items:
          type: array
          items:
            type: object
            properties:
              part: {type: string, enum: [notes, troubles, under_way, not_default, lapsing, changes]}
              text: {type: string}
              who: {type: [string, "null"]}
              at: {type: [string, "null"], format: date-time, description: "When it began or, for what lapses, when it does"}
              why: {type: [string, "null"]}
              control: {type: [integer, "null"]}
        markdown: {type: string}
    Trends:
      type: object
      properties:
        builds: {type: integer}
        failed: {type: integer}
        deploys: {type: integer, description: Those that succeeded}
        mean_duration_s: {type: [number, "null"]}
        mean_push_to_live_s: {type: [number, "null"]}
        releases: {type: integer, description: "The commits that went live in production, of each environment's last 20"}
        bad_releases: {type: integer, description: "Those that failed their checks, or were rolled back"}
        median_recovery_s: {type: [number, "null"]}
        steps:
          type: array
          items:
            type: object
            properties:
              at: {type: string, format: date-time}
              builds: {type: integer}
              failed: {type: integer}
              deploys: {type: integer, description: Those that succeeded}
              mean_duration_s: {type: [number, "null"]}
              mean_push_to_live_s: {type: [number, "null"]}
    Token:
      type: object
      properties:
        name: {type: string}
        role: {type: string, enum: [submitter, viewer, operator, admin]}
        scope: {type: object}
        logs: {type: boolean}
        retry: {type: boolean}
        created_by: {type: string}
        created_at: {type: string, format: date-time}
    NewToken:
      type: object
      properties: {name: {type: string}, role: {type: string, enum: [submitter, viewer, operator, admin]}, token: {type: [string, "null"], description: Shown this once}}
    Error:
      type: object
      properties:
        error: {type: object, properties: {code: {type: string, enum: [invalid, not_found, conflict, forbidden, unavailable, too_many]}, message: {type: string}}}
