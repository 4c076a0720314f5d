spreadsheet:
  sheet_name/sheet/tab: open Sheet<1-5>|Q<1-4> Sales|Budget|Inventory|<month> totals|Raw data; Name of the worksheet.; Which sheet?; (in|on) [the] "{}" (sheet|tab)|in {}
  column: choice A|B|C|D|E|F; Column letter.; Which column?; by column {}|Column {}
  descending/descending order: boolean; Sort from largest to smallest.; Descending?; Descending|Biggest first|From high to low; Ascending|Smallest first|From low to high
  start_row/start row/first row: integer 1-50; First row of the range.; From which row?; from row {}|starting at row {}
  end_row/end row/last row: integer 51-900; Last row of the range.; Up to which row?; to row {}|through row {}
  +sort_sheet: Sort a worksheet by one column.; sheet_name column descending?; sort (a|my) (sheet|spreadsheet)|sort {sheet_name} by column {column}|put the rows in order|reorder the table|rank the data
  +delete_rows: Delete a range of rows.; sheet_name start_row end_row; delete some rows|(delete|remove) rows {start_row} (to|through) {end_row}|get rid of a block of rows|clear out part of the sheet|trim the table
image_tools:
  input_path/input file/image: open <faker_word>.(png|jpg|tiff)|IMG_<1000-9999>.jpg|photos/<faker_word>.jpeg; Path to the source image.; Which image?; The image is {}|for {}
  width: count 16-4000; Width in pixels.; What width?; to {} (pixels|px) wide|Width {}
  height: count 16-3000; Height in pixels.; What height?; {} (pixels|px) (high|tall)|with a height of {}
  keep_aspect/aspect ratio lock: boolean; Preserve the aspect ratio.; Keep the aspect ratio?; Keep the proportions|Don't distort it; Stretch it to fit|Ignore the aspect ratio
  format/format/output format: choice png=PNG|jpeg=JPG=jpg|webp=WebP|gif; Output format.; Which format?; (to|as) {}|Save it as {}
  quality: count 10-100; Quality from 1 to 100.; What quality?; at quality {}|with {} percent quality
  +resize_image: Resize an image.; input_path width height keep_aspect?; (resize|shrink|scale) (an image|a picture)|resize {input_path} to {width} (by|x) {height}|make a photo smaller|a thumbnail|change a picture's dimensions
  +convert_image: Convert an image to another format.; input_path format quality?; convert an image|(convert|turn) {input_path} (to|into) {format}|change a picture's file type|export a photo differently|a format conversion
translator:
  text/text/phrase: open <message>; The text to translate.; What should I translate?; The text is "{}"|for the phrase '{}'
  source_language/source language: lookup <language>; Language of the input.; From which language?; from {}|It's written in {}
  target_language/target language: lookup <language>; Language to translate into.; Into which language?; (to|into) {}|I need it in {}
  formality/tone/formality: choice formal=polite~it's for my boss|informal=casual~it's just for a mate; Register of the output.; Formal or informal?; in a {} tone|Keep it {}
  +translate_text: Translate text between languages.; text target_language source_language? formality?; translate something|translate "{text}" (to|into) {target_language}|How do you say '{text}' in {target_language}?|a translation|get a sentence translated|put this in another language
unit_converter:
  value/value/quantity: number <1-999>.<1-9>|<0-9>.<11-99>; The numeric value to convert.; What value?; The value is {}|for {}
  from_unit/source unit: choice miles=mi|kilometers=km|feet=ft|meters=metres|inches; Unit of the input.; From which unit?; from {}|It's in {}
  to_unit/target unit: choice miles=mi|kilometers=km|feet=ft|meters=metres|inches; Unit of the result.; To which unit?; (to|into) {}|I want the answer in {}
  precision/precision/decimal places: count 0-8; Digits after the decimal point.; How many decimal places?; to {} decimal place~s|rounded to {} digit~s
  +convert_length: Convert a length between units.; value from_unit to_unit precision?; convert a (length|distance)|convert {value} {from_unit} (to|into) {to_unit}|What's {value} {from_unit} in {to_unit}?|How many {to_unit} is {value} {from_unit}?|a unit conversion|change units
math_tools:
  base/base: integer 2-60; Base of the triangle.; What's the base?; with [a] base [of] {}|The base is {}
  height/height: integer 2-60; Height of the triangle.; What's the height?; with [a] height [of] {}|It's {} high
  numbers/numbers/values: list integer 1-500; The list of numbers.; Which numbers?; (of|for) {}|The data is {}
  statistic: choice mean=average|median~the middle value|variance|standard_deviation=stdev; The statistic to compute.; Which statistic?; I want the {}|using the {}
  min_value/minimum/lower bound: min integer 0-20; Inclusive lower bound.; What's the minimum?; from {}|no lower than {}
  max_value/maximum/upper bound: max integer 21-1000; Inclusive upper bound.; What's the maximum?; up to {}|no higher than {}
  +triangle_area: Calculate the area of a triangle.; base height; (calculate|find|work out) the area of a triangle|find the area of a triangle with base {base} and height {height}|How big is my triangle?|compute a triangle's area|solve a triangle area problem
  +compute_statistic: Compute a statistic of a list of numbers.; numbers statistic; (compute|run) some statistics|(get|calculate) the {statistic} of {numbers}|summarize a data set|crunch some numbers|a quick stats calculation
  +random_integer: Draw a random integer in a range.; min_value max_value; (generate|pick|draw) a random number|pick a number between {min_value} and {max_value}|a random integer|roll a number from {min_value} to {max_value}|get something random
todo_app:
  task/task/title: open (buy|return|call about|pay for|clean|renew|cancel|book|check) (the milk|library books|the car|my passport|the gym membership|gutters|insurance)|<title>; What needs to be done.; What's the task?; called "{}"|The task is {}|that says '{}'
  project/project/list: lookup Inbox|Work|Home|Errands|Someday|Garden|Taxes; The list to add the task to.; Which list?; (in|under) {}|on my {} list
  task_id/task ID: integer 1-400; Numeric ID of the task.; Which task number?; Task {}|with ID {}
  +add_task: Add a task to a to-do list.; task deadline? project? priority?; add a (task|to-do)|add "{task}" to my {project} list|jot down something I have to do|a new to-do|put '{task}' on my list
  +complete_task: Mark a task as completed.; task_id; (complete|tick off|check off) a task|mark task {task_id} as done|I've finished one of my to-dos|cross something off|Number {task_id} is finished
  +list_overdue: List tasks that are past their due date.; -; What's overdue?|(show|list) my late tasks|Have I missed any deadlines?|see what I'm behind on|an overdue list
crm:
  deal_name/deal name/deal: open <faker_last_name> (renewal|pilot|expansion|upgrade)|Project <faker_last_name>; Name of the opportunity.; What's the deal called?; called "{}"|The deal is {}
  stage: choice prospecting=lead~we've only just met|proposal~we sent them a quote|negotiation|won=closed won~they signed|lost=closed lost~they went with a competitor; Pipeline stage.; Which stage?; at the {} stage|Move it to {}
  job_title/job title/role: open <faker_job>; The contact's job title.; What's their job title?; They work as {}|Their title is {}
  +create_contact: Create a contact record.; first last company email? job_title?; (add|create|save) a contact|add {first} {last} from {company}|a new CRM entry|log someone I met|put a person in the CRM
  +update_deal: Update an opportunity.; deal_name stage amount?; update a deal|move "{deal_name}" to {stage}|change an opportunity's status|record progress on a sale|a pipeline update
invoicing:
  line_items/line items: records; Lines of the invoice.; What should be on the invoice?; {quantity} {product}~s [at {unit_price} each]|{quantity} x {product} [at {unit_price}]|{product}, {quantity} at {unit_price}
  line_items.product: open consulting hour|site visit|licence|support plan|workshop|logo design|widget|audit|training day; What is billed.; Which product?
  line_items.unit_price/price: money; Price of one unit.; What's the unit price?|At what price each?
  line_items.quantity: count 1-20; Number of units.; How many?
  customer/customer/client: open <company>; The customer to bill.; Who is the invoice for?; (for|to) {}|The client is {}
  invoice_id/invoice number: code INV-99999; Invoice number, e.g. INV-00123; Which invoice?; Invoice {}|numbered {}
  +create_invoice: Create and send an invoice.; customer line_items deadline?; (create|raise|send) an invoice|(bill|invoice) {customer} for {line_items}|bill a client|a new invoice|charge a customer for some work
  +void_invoice: Void an issued invoice.; invoice_id reason?; (void|cancel) an invoice|(void|cancel) {invoice_id}|An invoice went out by mistake|withdraw a bill we sent|annul an invoice
mail_campaigns:
  subject/subject/subject line: open <title>|<message>; Subject line.; What's the subject line?; with the subject "{}"|titled '{}'
  segments/segments/audiences: list lookup new signups|VIPs|trial users|lapsed customers|partners|students|beta testers; Audience segments.; Who should receive it?; to {}|aimed at {}
  track_opens/open tracking: boolean; Whether to track opens.; Track opens?; Track the opens|With tracking on; No tracking|Don't track anything
  +schedule_campaign: Schedule a marketing email.; subject segments when track_opens?; (schedule|queue|send) a (campaign|mailshot)|email {segments}|an email blast|line up a newsletter|get a promo out
  +unsubscribe_address: Remove an address from every list.; email; unsubscribe someone|(unsubscribe|suppress|opt out) {email}|take an address off our lists|stop mailing a person|honour an opt-out
pdf_tools:
  files/files/documents: list open <faker_word>.pdf|scan_<01-99>.pdf|chapter<1-9>.pdf; PDF files in order.; Which files?; The files are {}|from {}
  output_name/output name: open <faker_word>_(final|all|merged).pdf; Name of the resulting file.; What should the result be called?; into {}|Save it as "{}"
  document: open <faker_word>.pdf; The PDF to read.; Which document?; (from|of) {}
  first_page/first page: integer 1-20; First page to extract.; From which page?; starting at page {}|from page {}
  last_page/last page: integer 21-300; Last page to extract.; Up to which page?; ending at page {}|to page {}
  +merge_pdfs: Concatenate PDF files.; files output_name; (merge|combine|join) some PDFs|(merge|combine) {files}|stitch documents together|make one PDF out of several|a merged PDF
  +extract_pages: Extract a page range.; document first_page last_page; extract some pages|pull pages {first_page} to {last_page} out of {document}|split a PDF|cut out a section of a document|an excerpt of a PDF
ml_platform:
  model_name/model: lookup resnet50|bert-base|xgboost|unet|whisper-small|vit-large|lstm; Model architecture.; Which model?; with {}|using {}
  dataset: open <identifier>; Dataset identifier.; Which dataset?; on {}|The data is in {}
  epochs: count 1-100; Number of training epochs.; How many epochs?; for {} epoch~s
  learning_rate/learning rate: number 0.(0|00|000)<1-9>; Learning rate, e.g. 0.001; What learning rate?; with a learning rate of {}|LR {}
  use_gpu/GPU: boolean; Run on a GPU.; Use a GPU?; On a GPU|Use the GPU; CPU only|No GPU
  job_id/job ID: open job-<hex>; ID of the job.; Which job?; (for|of) {}
  +start_training: Start a training job.; model_name dataset epochs learning_rate? use_gpu?; train a model|(train|fine-tune) {model_name} on {dataset}|launch an experiment|a training run|fit a network
  +get_job_status: Get the status of a job.; job_id; check on a job|Is {job_id} (done|finished|still running)?|see how training is going|a job status|Has my experiment finished?
warehouse_api:
  stock/stock: parallel; Items to move.; Which items, and how many?; {quantities} {products}~s|{quantities} {products}~s|{quantities} x {products}
  stock.products/products: open bolt|hinge|pallet|cable|filter|bracket|gasket|monitor|adapter|valve|label roll|helmet; Product names, in order.; Which products?
  stock.quantities/quantities: count 1-24; Quantity of each product, in the same order.; How many of each?
  from_warehouse/source warehouse: city; Warehouse to take the stock from.; From which warehouse?; from {}|out of {}
  to_warehouse/destination warehouse: city; Warehouse that receives the stock.; To which warehouse?; to {}|over to {}
  sku/SKU: code @@-9999-@; Stock keeping unit.; Which SKU?; for {}|SKU {}
  +transfer_stock: Move stock between warehouses.; stock from_warehouse to_warehouse; transfer some stock|(move|send|ship) {stock} from {from_warehouse} to {to_warehouse}|rebalance inventory|a stock transfer|relocate {stock}
  +get_stock_level: Return the units on hand.; sku; check (stock|inventory) levels|How many {sku} do we have?|see what's on hand|a stock count|Is {sku} in stock?
analytics_api:
  metrics: list choice page_views=views|sessions=visits|revenue=sales|bounce_rate|signups=registrations|churn; Metrics to report.; Which metrics?; (with|showing|covering) {}
  period: period; Reporting period.; For what period?; (for|over) {}
  groupBy/grouping: choice day=daily|week=weekly|country~where people are|device|channel; Dimension to group by.; Group by what?; (grouped|broken down|split) by {}
  minSessions/minimum sessions: min integer 10-5000; Omit rows with fewer sessions.; What's the minimum number of sessions?; with at least {} sessions|Ignore rows under {} sessions
  +getReport: Run an analytics report.; metrics period groupBy? minSessions?; (run|pull|generate) a report|(see|get) {metrics} for {period}|a traffic report|look at the numbers|How did the site do?
  +exportRawEvents: Export raw events between two dates.; start end email?; export raw events|download the event data from {start} to {end}|a raw data export|get the underlying events|dump the clickstream
password_vault:
  length/length: count 8-64; Number of characters.; How long should it be?; {} characters [long]|of length {}|with {} chars
  include_symbols/symbols: boolean; Include special characters.; Include symbols?; With symbols|Include special characters; No symbols|Letters and digits only
  include_digits/digits: boolean; Include numerals.; Include digits?; With numbers in it|Include digits; No digits|Leave out the numbers
  entry/entry/item: open <faker_domain>|office wifi|<faker_word> admin; Name of the vault entry.; Which entry?; for "{}"|The entry is {}
  expires_in/expiry: duration <long_duration>; How long the link stays valid.; When should it expire?; for {}|expiring after {}
  +generate_password: Generate a random password.; length include_symbols? include_digits?; (generate|make|create) a password|a strong password|generate a {length} character password|come up with a passphrase|get a random secret
  +share_entry: Share a vault entry.; entry email expires_in?; share a (login|vault item)|share "{entry}" with {email}|give a colleague access to a secret|a sharing link|pass on some credentials
drone_control:
  altitude: count 5-120; Altitude in meters.; At what altitude?; at {} (meters|metres)|Climb to {} m
  heading/heading/direction: choice north=N|south=S|east=E|west=W; Compass direction.; Which direction?; heading {}|to the {}
  speed: number <1-15>.<1-9>; Speed in meters per second.; How fast?; at {} m/s|Speed {}
  record_video/video recording: boolean; Record video on the way.; Record video?; Film it|Camera on|Record the whole thing; Don't record|Camera off
  +fly_route: Fly the drone on a heading.; heading altitude speed? record_video?; (fly|launch) the drone|send the drone {heading}|take off|get airborne|a survey pass
  +return_home: Land at the launch point.; -; bring the drone (back|home)|return to base|land it|Come back down|recall the drone
  +get_battery: Read the battery level.; -; How much battery is left?|check the charge|a battery reading|Is the battery low?|see the remaining power
