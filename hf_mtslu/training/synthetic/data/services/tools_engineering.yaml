ticket_api:
  ticket_id/ticket ID/ticket number: integer 100-99999; The ID of the ticket, e.g. 4821; Which ticket?|What's the ticket ID?; for ticket {}|Ticket {}|The ID is {}
  title/title/subject: open <title>; Short title of the ticket.; What should the title be?; titled "{}"|called '{}'|with the subject "{}"
  assignee: open <faker_user>|<faker_first_name>; Username of the person to assign.; Who should it go to?|Which assignee?; assigned to {}|Give it to {}|for {}
  labels/labels/tags: list lookup bug|frontend|backend|docs|regression|security|good first issue|blocked|ux|performance; Labels to attach.; Which labels?; tagged {}|with [the] labels {}|Label it {}
  resolution: choice fixed=resolved~we shipped a patch|duplicate=dupe~it was already reported|wont_fix=wontfix~we're not going to do it|invalid; Why the ticket is closed.; What's the resolution?; as {}|Mark it {}
  +create_ticket: Create a new ticket in the tracker.; title priority assignee? labels?; (create|open|file|raise) a ticket|log a bug called "{title}"|a new ticket|open a {priority} priority issue|add something to the backlog
  +close_ticket: Close an existing ticket.; ticket_id resolution; close a ticket|(close|resolve) (ticket |issue |#){ticket_id}|Ticket {ticket_id} is done with|mark an issue as finished|close out an old issue
  +list_my_tickets: List the tickets assigned to the current user.; -; (list|show|see) my tickets|What's on my plate?|Which issues are assigned to me?|view my queue|What am I supposed to be working on?
file_system:
  source/source/source file: open <file>; Path of the file to move.; Which file?|What's the source?; The file is {}|Take '{}'|from {}
  destination/destination/target directory: open <directory>; Destination directory, e.g. /tmp/out; Where to?|Which directory should it go in?; to {}|into {}|Put it in '{}'
  overwrite: boolean; Whether to overwrite an existing file. Defaults to false.; Overwrite if it exists?; Overwrite if needed|Replace any existing copy|Force it; Don't overwrite anything|Keep existing files|Without overwriting
  file_name/file name/file: open <file>; Name of the file.; What's the file called?; for {}|named "{}"|The file is {}
  num_lines/number of lines/line count: count 1-200; Number of lines to show.; How many lines?; {} line~s|limited to {} line~s
  +move_file: Move a file to another directory.; source destination overwrite?; move a file|(move|mv) {source} (to|into) {destination}|relocate '{source}'|put a file somewhere else|shift a document to another folder
  +tail_file: Print the last lines of a file.; file_name num_lines?; tail a file|(show|print) the last {num_lines} line~s of {file_name}|see the end of {file_name}|view the bottom of a log|How does that file end?
  +get_working_directory: Return the current working directory.; -; Run pwd|Which directory am I in?|print the working directory|show my current path|Where am I in the file system?
git_hosting:
  repo/repo/repository: open <faker_word>/<identifier>|<identifier>; Repository in owner/name form.; Which repository?; in {}|on the {} repo|The repo is {}
  head/head branch/source branch: open (feature|fix|chore)/<identifier>|<identifier>; The branch that holds the changes.; Which branch has the changes?; from {}|My branch is {}
  base/base branch/target branch: lookup main|master|develop|release|trunk|staging|next; The branch to merge into.; Which branch should it merge into?; into {}|against {}|targeting {}
  draft: boolean; Open as a draft.; Should it be a draft?; As a draft|It's still a work in progress|Keep it in draft; Not a draft|It's ready for review
  reviewers: list open <faker_user>|<faker_first_name>; Users to request a review from.; Who should review it?; with {} as reviewers|Ask {} to review
  pull_number/PR number: integer 1-9000; The number of the pull request.; Which PR?; PR {}|for pull request {}
  merge_method: choice merge_commit|squash=squashed~collapse it into one commit|rebase~keep the history linear; One of merge_commit, squash, rebase.; Which merge method?; using {}|with a {}
  +create_pull_request: Open a pull request.; repo head base draft? reviewers?; (open|create|raise) a (pull request|PR)|open a PR from {head} (to|into) {base}|a new pull request|put my changes up for review|propose my branch for merging
  +merge_pull_request: Merge an open pull request.; repo pull_number merge_method?; merge a (PR|pull request)|(merge|land) PR {pull_number}|land an approved change|get my PR merged|ship (#|PR ){pull_number} in {repo}
cluster_admin:
  deployment/deployment/service: open <identifier>; Name of the deployment.; Which deployment?; for {}|The deployment is {}
  replicas/replicas/replica count: count 0-20; Desired number of replicas.; How many replicas?; to {} replica~s|with {} pod~s|{} instance~s
  namespace: lookup default|production|staging|kube-system|monitoring|payments|sandbox; Kubernetes namespace.; Which namespace?; in [the] {} namespace|in {}
  revision/revision/version: open <version>; The version to return to, e.g. v1.4.2; Which version?; to {}|back to version {}
  +scale_deployment: Change the number of replicas.; deployment replicas namespace?; scale a deployment|scale {deployment} to {replicas}|change the replica count|run more pods|resize a service
  +rollback_deployment: Roll back to an earlier version.; deployment revision namespace?; roll back [a deployment]|(roll back|revert) {deployment} to {revision}|undo the last release|a rollback|The new release is broken, go back to an older one
  +get_cluster_health: Summarize the health of the nodes.; -; check cluster health|Are all the nodes up?|a health summary|How's the cluster doing?|see node status
cloud_compute:
  instance_name/instance name/name: open <identifier>; Name for the new virtual machine.; What should it be called?; (named|called) {}|named "{}"|Call it {}
  region: choice us-east-1=Virginia|us-west-2=Oregon|eu-west-1=Ireland|eu-central-1=Frankfurt|ap-south-1=Mumbai; Region code.; Which region?; in {}|hosted in {}
  cpu_count/CPU count/cores: count 1-64; Number of vCPUs.; How many cores?; with {} (core|vCPU|CPU)~s|{} core~s
  memory_gb/memory/RAM: count 1-256; Memory in gigabytes.; How much memory, in GB?; with {} (GB|gigs) of (RAM|memory)|{} GB RAM
  public_ip/public IP: boolean; Whether to attach a public IP address.; Does it need a public IP?; Give it a public IP|It must be reachable from the internet; No public IP|Keep it private|Internal only
  instance_id/instance ID: open i-<hex>; The ID of the instance, such as i-0a12b3c4.; What's the instance ID?; Instance {}|with ID {}
  +create_instance: Launch a virtual machine.; instance_name region cpu_count memory_gb public_ip?; (launch|spin up|create|provision) a (VM|server|virtual machine)|a new instance|start a {cpu_count} core box in {region}|get a fresh machine|bring up a server called {instance_name}
  +stop_instance: Stop a running instance.; instance_id region?; stop an instance|(stop|shut down|power off) {instance_id}|turn off a VM|halt one of my servers|That machine shouldn't be running
database_admin:
  database/database/DB: open <identifier>; The database name.; Which database?; (of|for|on) {}|The DB is {}
  tables: list lookup users|orders|invoices|events|sessions|products|audit_log|payments|line_items; Tables to include.; Which tables?; with the {} tables|including {}
  compress/compression: boolean; Compress the dump with gzip.; Compress it?; Compressed|Gzip it|With compression; Uncompressed|Don't compress it|No gzip
  user_name/user/user name: open <faker_user>; The database user.; Which user?; (to|for) {}|The user is {}
  privilege/privilege/access level: choice read_only=read=select~just let them look|read_write=write~they need to edit rows|admin=superuser=owner~full control; Access level to grant.; What level of access?; with {} (access|rights)|Make it {}
  +backup_database: Dump a database to storage.; database tables? compress?; (back up|dump|snapshot) a database|back up {database}|a database backup|take a dump of the DB|save a copy of the data
  +grant_access: Grant a user access to a database.; user_name database privilege end?; grant database access|give {user_name} {privilege} access to {database}|let someone into a database|add DB permissions|A colleague needs DB credentials
dns_manager:
  domain: open <faker_domain>; The zone, e.g. example.com; Which domain?; (for|on) {}|in the {} zone
  record_type/record type/type: choice A|AAAA=IPv6|CNAME=alias|MX~the mail one|TXT; DNS record type.; Which record type?; of type {}|Type {}|It's a {} record
  target/target/value: open <10-220>.<0-255>.<0-255>.<1-254>|<faker_word>.<faker_domain>; The value that the record points to.; What should it point to?; pointing (to|at) {}|with value {}
  ttl/TTL: integer 30-86400; Time to live in seconds.; What TTL?; with a TTL of {}|TTL {}|cached for {} seconds
  +add_dns_record: Add a record to a DNS zone.; domain record_type target ttl?; (add|create) a DNS (record|entry)|add a {record_type} record for {domain}|point {domain} at {target}|a new DNS entry|set up a hostname
  +check_certificate: Return the expiry date of a TLS certificate.; domain; check a (TLS|SSL) certificate|When does the cert for {domain} expire?|see if our certificate is still valid|a certificate check|look up cert expiry
monitoring:
  metric: choice cpu=processor load|memory=RAM|latency=response time~how slow requests are|error_rate=errors=5xx|disk=disk usage; The metric to watch.; Which metric?; (on|for) {}|Watch {}
  threshold: min integer 5-500; Alert when the metric exceeds this value.; At what threshold?; above {}|when it goes over {}|with a threshold of {}
  window/window: duration; How long the condition must hold.; Over what window?; for {}|sustained for {}
  alert_id/alert ID: code AL-9999; The alert's identifier.; Which alert?; for {}|Alert {}
  +create_alert: Create an alerting rule.; metric threshold window? email?; (create|set up|add) an alert|get paged if {metric} goes above {threshold}|a new alert rule|be warned about spikes|monitor {metric}
  +silence_alert: Mute an alert for some time.; alert_id length; (silence|mute|snooze) an alert|mute {alert_id} for {length}|stop the pager going off|shut that alarm up|suppress a noisy alert
log_search:
  query/query/search term: open timeout|connection refused|NullPointerException|user not found|cancel failed|out of memory|status=500|<faker_word> <faker_word>|permission denied; Text to search for.; What should I search for?; for "{}"|matching '{}'|containing {}
  level/level/log level: choice debug|info|warning=warn|error=errors|fatal; Minimum log level.; Which level?; at {} level|Only {}
  time_range/time range/period: period; The period to search.; Over what period?; (from|for|during) {}
  limit/limit/maximum results: max integer 5-500; Maximum number of results. Default 50.; How many results at most?; limited to {} (results|lines)|Top {}|At most {} hits
  +search_logs: Search application logs.; query time_range level? limit?; (search|grep|query) the logs|find "{query}" in the logs|look through {level} logs|dig through the log output|a log search
ci_pipeline:
  pipeline: lookup build|nightly|deploy-prod|e2e-tests|lint|release|docs|smoke; Pipeline name.; Which pipeline?; for the {} pipeline|The {} one
  ref/branch/ref: open main|develop|<hex>|feature/<identifier>|<version>; Branch, tag or commit SHA.; On which branch or commit?; on {}|at {}|against {}
  skip_cache/cache bypass: boolean; If true, ignore cached layers.; Skip the cache?; Skip the cache|From scratch|Do a clean build; Use the cache|Cached is fine
  run_id/run ID/build number: integer 1000-999999; The ID of the run to cancel.; Which run?; Run {}|with ID {}
  +trigger_pipeline: Start a CI pipeline.; pipeline ref skip_cache?; (trigger|start|kick off) a (pipeline|build)|run {pipeline} on {ref}|a fresh CI run|rerun CI|set the build going
  +cancel_run: Cancel a running CI job.; run_id; cancel a (CI job|running build)|(cancel|abort|kill) (run|build) {run_id}|kill a stuck job|A build is hanging and needs stopping|abort one of the CI runs
feature_flags:
  flag_key/flag/flag key: open (new|enable|beta|show)_<faker_word>|<identifier>; Key of the feature flag.; Which flag?; for {}|The flag is "{}"
  enabled/enabled state: boolean; True to turn the flag on.; Should it be on?; Turn it on|Enable it|Switch it on; Turn it off|Disable it|Switch it off
  environment/environment/env: choice development=dev|staging=stage=pre-prod|production=prod=live~what customers see; Target environment.; Which environment?; (in|on) {}
  rollout_percent/rollout percentage: count 1-100; Percentage of users, 0 to 100.; What percentage of users?; for {} percent of users|at {} percent
  +set_flag: Update a feature flag.; flag_key enabled environment rollout_percent?; (change|update|set) a feature flag|(flip|toggle) {flag_key} in {environment}|toggle a feature|adjust a rollout|a flag change
  +list_flags: List all feature flags.; -; list the flags|Which flags exist?|show all feature toggles|an overview of our flags|see every flag
identity_admin:
  role: choice viewer=read-only~they should only look|editor=contributor|admin=administrator~let them do everything|billing; Role of the user.; Which role?; as a {} user|with the {} role|Make them {}
  groups: list lookup engineering|sales|support|finance|design|on-call|contractors|legal|all-staff; Groups to join.; Which groups?; in {}|Add them to {}
  old_username/old username/current username: open <faker_user>; The current username.; What's the current username?; from {}|It's currently {}
  new_username/new username: open <faker_user>; The username to change to.; What should the new one be?; to {}|The new one is {}
  require_mfa/MFA: boolean; Require two-factor authentication.; Require MFA?; Enforce MFA|With two-factor; No MFA|Without two-factor
  +invite_user: Invite a user to the workspace.; email role groups? require_mfa?; invite (a user|someone)|(invite|add) {email} as {role}|add a teammate|onboard a new colleague|an invite for a new hire
  +rename_user: Change a username.; old_username new_username; rename a user|rename {old_username} to {new_username}|change someone's login name|give an account a different handle|a username change
package_registry:
  packages: list open requests|numpy|left-pad|react|lodash|flask|serde|pytest|express|pandas|tokio|black|click|rich|<identifier>; Package names.; Which packages?; The packages are {}|I need {}
  dev/dev dependency: boolean; Install as a development dependency.; Is it a dev dependency?; As a dev dependency|Dev only; As a regular dependency|It's needed at runtime
  package/package: open <identifier>; Name of the package.; Which package?; (for|of) {}
  version: open <version>; Semantic version, e.g. 2.1.0; Which version?; at {}|Version {}
  +install_packages: Install dependencies.; packages dev?; install some (packages|dependencies)|(install|add|pull in) {packages}|add a library|get a dependency set up|bring in a few modules
  +yank_release: Withdraw a published version.; package version reason?; (yank|unpublish|withdraw) a release|yank {package} {version}|take down a bad version|We published something broken|pull a version from the registry
http_client:
  url/URL/endpoint: url; The URL to call.; Which URL?; to {}|The endpoint is {}|at {}
  method/method/HTTP method: choice GET=get|POST=post|PUT=put|DELETE=delete|PATCH; HTTP method.; Which method?; using {}|as a {}
  timeout/timeout: count 1-120; Timeout in seconds.; What timeout, in seconds?; with a {} second timeout|Give up after {} second~s
  retries/retries: count 0-8; Number of retries.; How many retries?; with {} retries|Retry {} time~s
  events: list choice order.created|order.paid|user.deleted|invoice.failed|refund.issued; Event types to deliver.; Which events?; (for|on) {}
  +send_request: Send an HTTP request.; url method timeout? retries?; (send|make|fire off) an HTTP request|send a {method} to {url}|(hit|call) {url}|call an API|test an endpoint
  +register_webhook: Subscribe a URL to events.; url events; (register|add|set up) a webhook|get {events} events posted to {url}|a webhook subscription|subscribe to event callbacks|have events pushed to my server
firewall:
  rules/rules: records; Rules to add.; Which rules?|What should be opened or blocked?; port {port} [over {protocol}] [set to {action}]|{protocol} port {port} [as {action}]|{action} [for] {protocol} on {port}
  rules.port: integer 20-9999; Port number.; Which port?
  rules.protocol: choice tcp=TCP|udp=UDP; Transport protocol.; TCP or UDP?
  rules.action: choice allow=accept|deny=block=drop; What to do with matching traffic.; Allow or deny?
  host/host/server: open <identifier>|10.<0-20>.<0-255>.<1-254>; Hostname or IP address.; On which host?; on {}|The host is {}
  +add_firewall_rules: Add rules to a host's firewall.; host rules; add firewall rules|configure {rules} on {host}|change the firewall|set up some port rules|a firewall change
  +ping_host: Check that a host responds.; host; ping a (host|server)|ping {host}|Is {host} reachable?|check if a machine is alive|test connectivity
