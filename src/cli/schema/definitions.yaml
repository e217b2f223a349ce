# The definitions of the JSON Schemas (draft 7). `shape: {…}` is short for an object with just those keys.
# The readers decide what is valid; these give the usual spellings, for an editor to complete and check.

text: {type: [string, number, boolean]}
texts: {anyOf: [{$ref: text}, {type: array, items: {$ref: text}}]}
number: {type: [number, string]}
version: {const: 1, description: The version of the format. A higher one is refused.}
hash: {$ref: text, description: A hash that scentree wrote. Leave it as it is.}
share: {type: [number, string], description: "0.3, 30% or 1/3"}
condition: {$ref: text, description: A condition such as `items > 0 and not paid`}

findings: {type: [object, "null"], description: "The inputs that the step sends, by name"}
rating:
  anyOf:
    - {enum: [established, suggested, unclear, excluded]}
    - {$ref: text}
    - shape: {state: {$ref: text}, score: {$ref: number}}
expect:
  description: The solutions that must be derived, and no others. A list means `established`.
  anyOf: [{type: [object, "null"], additionalProperties: {$ref: rating}}, {$ref: texts}]
verify: {$ref: text, description: What a person should see. A run cannot check it.}
output:
  description: Checks on the text of the reply. All must hold.
  shape:
    equals: {$ref: text}
    contains: {$ref: texts}
    matches: {$ref: texts, description: "Regular expressions, each found anywhere"}
    any_of: {$ref: texts, description: It contains at least one of these}
    not_contains: {$ref: texts}
    not_matches: {$ref: texts}
    ignore_case: {type: boolean}
    judge: {$ref: texts, description: "Criteria in words, for `run --judge`"}
status: {description: "The HTTP status, or those that are right", type: [integer, string, array], items: {type: [integer, string]}}
data: {type: [object, "null"], description: "For each JSONPath, its value or the matchers of `output`"}
call: {anyOf: [{$ref: text}, {required: [name], shape: {name: {$ref: text}, args: {}, times: {type: integer, minimum: 0}}}]}
calls: {description: The tool calls that must be made, anyOf: [{$ref: call}, {type: array, items: {$ref: call}}]}
general_checks:
  shape: &general
    output: {$ref: output}
    status: {$ref: status}
    data: {$ref: data}
    calls: {$ref: calls}
    never_calls: {$ref: texts, description: The tools that must not be called}
    other_calls: {type: boolean, description: "`false` forbids every call that `calls` lacks"}
    within: {type: [string, "null"], description: "The longest wait for the reply, such as 2s"}
always: {description: Checks for every step, anyOf: [{$ref: general_checks}, {type: array, items: {$ref: general_checks}}]}
checks:
  shape: &checks
    <<: *general
    expect: {$ref: expect}
    verify: {$ref: verify}
    capture:
      description: "For each name, where later steps get `{{name}}` from: a JSONPath, or a pattern for the output"
      type: [object, "null"]
      additionalProperties: {anyOf: [{type: string}, {required: [matches], shape: {matches: {$ref: text}}}]}
pairs: {type: [object, "null"], additionalProperties: {$ref: texts}}
request:
  description: What the step sends to a `--base-url`
  shape:
    method: {type: string, description: "GET, or POST if it has a body"}
    path: {type: string, pattern: "^/", description: Below the service's address}
    query: {$ref: pairs}
    headers: {type: [object, "null"], description: Null takes away a header of the run}
    auth: {description: Basic authentication, required: [user, password], shape: {user: {$ref: text}, password: {$ref: text}}}
    json: {}
    form: {$ref: pairs}
    body: {$ref: text}
tool_results: {type: [object, "null"], description: What each tool answers when a `--chat` system calls it}
pass_rate: {$ref: share, description: The share of its repeats that must pass}
members: {type: array, items: {$ref: findings}, description: The findings of each member of the class}

model:
  description: A tree has `root`, and a state model has `start` and `states`.
  anyOf: [{required: [root]}, {required: [nodes]}, {required: [start, states]}]
  shape:
    version: {$ref: version}
    name: {$ref: text}
    description: {$ref: text}
    measure: {enum: [importance, risk], description: "Default: importance for a tree, risk for a state model"}
    strength: {type: integer, minimum: 1, maximum: 3, description: "1 credits events, 2 their pairs too, 3 their triples as well"}
    learning: {type: boolean, description: Whether the learning factor applies}
    cost:
      shape:
        case: {$ref: number, description: "Of each case. Default: 1"}
        step: {$ref: number, description: "Of each step. Default: 0"}
        write: {$ref: number, description: "Of writing each event's test, once. Default: 0"}
        unit: {$ref: text, description: "Such as min, h or days. A unit of time lets a budget be a time."}
        day: {type: string, description: "A working day. Default: 8h"}
        rate: {$ref: number, description: Money for an hour's work}
    currency: {type: string, description: "Such as EUR. Under `risk`, the stakes are then money."}
    sessions:
      required: [count, per]
      shape: {count: {$ref: number}, per: {$ref: text, description: "The period, such as month"}}
    fault_rate: {$ref: share, description: The chance that an untested event is faulty}
    attributes: {type: object, additionalProperties: {$ref: number}, description: The weights of a utility's parts}
    max_steps: {type: integer, minimum: 1, description: The longest case}
    horizon: {type: integer, minimum: 1, description: "The steps of a session that count. Default: 100"}
    cutoff: {$ref: share, description: Less likely nodes are not unfolded}
    visits: {type: integer, minimum: 1, description: How often a state may occur on a path that is unfolded}
    sessions_by: {$ref: text, description: The columns that `learn` told the sessions apart by}
    checksum: {$ref: text, description: By which `learn` knows its own unedited JSON file}
    always: {$ref: always}
    defaults: {type: [object, "null"], additionalProperties: {$ref: event}, description: "Keys for every event of a name, unless it has its own"}
    variables:
      type: object
      description: By name, with their first values
      additionalProperties:
        anyOf:
          - {type: [string, number, boolean, "null"]}
          - shape: {start: {}, min: {$ref: number}, max: {$ref: number}}
    root:
      shape:
        id: {$ref: text}
        state: {$ref: text}
        utility: {$ref: utility}
        stop: {$ref: stop}
        events: {$ref: events}
        description: {$ref: text}
    nodes: {$ref: events, description: "A flat tree: events with `id` and `parent`"}
    start: {$ref: text, description: The state in which a session starts}
    states: {type: object, additionalProperties: {$ref: state}}
utility:
  description: How good the state is, as a number or by attribute
  anyOf: [{$ref: number}, {type: object, additionalProperties: {$ref: number}}]
stop: {$ref: number, description: "The probability, or the count, with which a session ends here"}
state:
  shape:
    utility: {$ref: utility}
    events: {$ref: events}
    stop: {$ref: stop}
    <<: *checks
    description: {$ref: text}
    origin: {type: array, items: {$ref: origin}}
origin:
  description: The GraphWalker element that this was imported from
  shape: {model: {$ref: text}, id: {$ref: text}, name: {$ref: text}, source: {$ref: text}, target: {$ref: text}, first: {type: boolean}}
events: {type: [array, "null"], items: {$ref: event}}
event:
  shape:
    event: {$ref: text, description: The name of the event class}
    id: {$ref: text, description: "Unique in the model. Default: its path"}
    probability: {$ref: share, description: "0.3, 30%, 1/3 or rest, which is the default"}
    count: {$ref: number, description: "A relative frequency, in place of `probability`"}
    unknown: {type: boolean, description: The class of events that nobody foresaw}
    impact: {anyOf: [{enum: [low, medium, high, critical]}, {$ref: number}], description: What is at stake}
    members: {anyOf: [{type: integer}, {$ref: members}], description: "The size of the class, or each member's findings"}
    cost: {$ref: number, description: "This step's cost"}
    tags: {$ref: texts}
    must: {type: boolean, description: Every plan has to cover it}
    skip: {type: boolean, description: It cannot be tested}
    findings: {$ref: findings}
    request: {$ref: request}
    tool_results: {$ref: tool_results}
    <<: *checks
    pass_rate: {$ref: pass_rate}
    description: {$ref: text}
    unreviewed: {type: boolean, description: No person has confirmed its checks}
    to: {$ref: text, description: "In a state model, the state that it leads to"}
    guard: {$ref: condition}
    actions: {$ref: texts, description: "Changes to variables, such as `items++`"}
    origin: {$ref: origin}
    was: {$ref: texts, description: "Its earlier names, so that evidence follows a rename"}
    state: {$ref: text, description: "In a tree, the name of the state that it leads to"}
    utility: {$ref: utility}
    stop: {$ref: stop}
    events: {$ref: events}
    parent: {type: [string, number, boolean, "null"], description: "In a flat tree, the id of the node before"}

suite:
  required: [cases]
  shape:
    version: {$ref: version}
    name: {$ref: text}
    description: {$ref: text}
    model: {type: string, description: A path relative to the suite}
    measure: {enum: [importance, risk]}
    strength: {type: integer, minimum: 1, maximum: 3}
    planned: {$ref: hash}
    always: {$ref: always}
    similarity:
      description: How ratings are compared
      anyOf:
        - {enum: [plain, individual, symbolic, numeric]}
        - {type: array, items: {shape: {derived: {$ref: text}, expected: {$ref: text}, similarity: {$ref: share}}}}
    cases:
      type: array
      items:
        required: [steps]
        shape:
          id: {$ref: text}
          description: {$ref: text}
          planned: {$ref: hash}
          steps:
            type: array
            minItems: 1
            items:
              shape: &step
                event: {$ref: text, description: "The name of the model's event"}
                id: {$ref: text, description: "The event's id, where siblings share a name"}
                description: {$ref: text}
                findings: {$ref: findings}
                request: {$ref: request}
                tool_results: {$ref: tool_results}
                <<: *checks
                always: {$ref: always}
                pass_rate: {$ref: pass_rate}
                members: {$ref: members}
                unreviewed: {type: boolean, description: No person has confirmed its checks}

project:
  required: [model]
  shape:
    version: {$ref: version}
    model: {type: string, description: "The model. Like every path here, it is relative to this file."}
    evidence: {type: string, description: The folder of the evidence, default: evidence}
    suites: {$ref: texts, description: Suites and folders of them. `plan` writes to the first folder.}
    map: {$ref: texts, description: The path that each existing test takes}
    system:
      description: What `run` starts
      shape:
        cmd: {type: string}
        url: {type: string}
        base_url: {type: string}
        chat: {type: string}
        chat_setup: {type: string}
        var: {description: "Values for {{name}}, such as token: ${TOKEN}", type: [string, array, object]}
        rules: {type: string}
        header: {description: "Such as 'Authorization: Bearer ${TOKEN}'", type: [string, array, object]}
        ca_cert: {$ref: texts, description: PEM files of further certificates to trust}
        timeout: {$ref: number}
    max_age: {type: string, description: "Older passes do not count, such as 90d"}
    sources:
      description: "For each event id, tag:NAME or all, the patterns of its source files"
      type: object
      additionalProperties: {$ref: texts}
    done:
      shape:
        confidence: {$ref: share}
        tags: {type: object, additionalProperties: {$ref: share}}
        failed: {$ref: number, description: "The most events with an open failure, or their share"}

verdict: {enum: [passed, failed, flaky, error, unchecked]}
results:
  required: [started, cases]
  shape:
    version: {$ref: version}
    started: {type: string}
    build: {$ref: text}
    model: {$ref: text}
    threshold: {type: number}
    pass_rate: {$ref: pass_rate}
    run: {$ref: hash}
    source: {$ref: text}
    inputs: {type: array, items: {$ref: hash}}
    time_is_guessed: {type: boolean}
    resumed: {type: string}
    setup: {$ref: hash}
    shard: {type: string}
    not_run: {type: integer}
    cases:
      type: array
      items:
        required: [id, verdict, steps]
        shape:
          id: {$ref: text}
          test: {$ref: text}
          by_path: {type: boolean}
          time: {type: string}
          repeat: {type: integer}
          verdict: {$ref: verdict}
          precision: {type: number}
          recall: {type: number}
          error: {shape: {message: {$ref: text}, stderr: {$ref: text}}}
          retried: {type: array, items: {$ref: text}}
          steps:
            type: array
            items:
              required: [verdict]
              shape:
                <<: *step
                member: {type: integer}
                verdict: {$ref: verdict}
                precision: {type: number}
                recall: {type: number}
                got:
                  shape:
                    solutions: {$ref: expect}
                    output: {$ref: text}
                    error: {$ref: text}
                    status: {type: integer}
                    data: {}
                    calls: {$ref: calls}
                    unmet: {$ref: texts}
                    values: {type: object}
                seconds: {type: number}
                tokens: {type: integer}
                by_pass_rate: {$ref: pass_rate}
                suspect: {type: boolean}
                by_person: {type: boolean}
                alone: {type: boolean, description: A test checked the event by a way that is not known}
                basis: {$ref: hash}
                class: {$ref: hash}
                event_id: {$ref: text}

review:
  required: [reviews]
  shape:
    version: {$ref: version}
    reviews:
      type: object
      additionalProperties:
        required: [decision, content]
        shape: {decision: {enum: [accepted, rejected]}, content: {$ref: hash}, by: {$ref: text}, note: {$ref: text}}

input_type: {enum: [one-choice, multiple-choice, numeric, yes/no, text, date]}
rules:
  required: [inputs, rules]
  shape:
    version: {$ref: version}
    name: {$ref: text}
    description: {$ref: text}
    dialect: {enum: [d3web], description: Gives the rules the meaning that they have in d3web}
    inputs:
      type: object
      additionalProperties:
        anyOf:
          - {$ref: input_type}
          - {type: array, items: {$ref: text}, description: The values of a single choice}
          - shape: {type: {$ref: input_type}, values: {$ref: texts}, min: {$ref: number}, max: {$ref: number}, description: {$ref: text}}
    solutions:
      anyOf:
        - {$ref: texts}
        - type: object
          additionalProperties:
            shape:
              apriori: {$ref: number}
              covering: {shape: {established: {$ref: number}, suggested: {$ref: number}, support: {$ref: number}}}
              description: {$ref: text}
    groups: {type: object, additionalProperties: {$ref: texts}}
    ask: {$ref: texts, description: The first questions}
    rules:
      type: array
      items:
        required: [if]
        shape:
          id: {$ref: text}
          description: {$ref: text}
          if: {$ref: condition}
          unless: {$ref: condition}
          score: {type: object, additionalProperties: {$ref: number}, description: "Points by solution: a number, P1 to P7 or N1 to N7"}
          rate: {type: object, additionalProperties: {enum: [established, suggested, unclear, excluded]}}
          explains: {type: object, additionalProperties: {$ref: number}, description: "Set-covering: the condition's weight by solution"}
          requires: {type: object, additionalProperties: {$ref: number}, description: "As `explains`, but the solution is only established while the condition holds"}
          set: {type: object, additionalProperties: {$ref: texts}, description: A value or a formula by input}
          ask: {$ref: texts}

background:
  shape:
    version: {$ref: version}
    description: {$ref: text}
    important: {$ref: texts, description: Inputs that a study never touches}
    ambivalent: {$ref: texts, description: Inputs that are likelier to be wrong}

boundary:
  required: [relations]
  shape:
    version: {$ref: version}
    name: {$ref: text}
    description: {$ref: text}
    relations: {type: object, additionalProperties: {type: integer}, description: "By name, with their arity"}
    sets: {type: object, additionalProperties: {$ref: set}}
    constraints:
      type: array
      items:
        required: [left, is, right]
        shape:
          name: {$ref: text}
          description: {$ref: text}
          left: {$ref: set}
          is: {anyOf: [{enum: [subset, superset, proper subset, proper superset, equal, disjoint, intersecting]}, {$ref: texts}]}
          right: {$ref: set}
set:
  anyOf:
    - {$ref: text}
    - shape:
        select: {$ref: texts, description: The variables of a tuple}
        exists: {$ref: clause}
        not exists: {$ref: clause}
        not_exists: {$ref: clause}
        given: {$ref: clause, description: Conditions that join both clauses}
        important: {$ref: texts, description: Conditions that the tests of intent vary}
        stub: {type: integer, description: The arity of a set that is not defined yet}
        description: {$ref: text}
clause: {anyOf: [{$ref: set}, {type: array, items: {$ref: set}}]}

tuples: {type: object, additionalProperties: {type: array, items: {$ref: texts}}, description: Tuples by relation}
scenario:
  shape:
    version: {$ref: version}
    name: {$ref: text}
    description: {$ref: text}
    objects: {$ref: texts}
    holds: {$ref: tuples}
    not_holds: {$ref: tuples}
    indefinite: {$ref: tuples}
    not_applicable: {$ref: tuples}
    otherwise: {type: [string, object], description: The state of tuples that are not listed}

network:
  required: [edges]
  shape:
    version: {$ref: version}
    name: {$ref: text}
    description: {$ref: text}
    calculus: {enum: [allen, rcc8]}
    algebra: {type: string, description: Another name for `calculus`}
    abbreviations: {type: object, additionalProperties: {$ref: texts}}
    nodes: {type: array}
    edges: {type: array, items: {type: array, minItems: 2}, description: Two nodes and their possible relations}
