hr_leave:
  leave_type/leave type/type of leave: choice annual=vacation=holiday~I'm off to the beach|sick=medical~I've got the flu|parental=maternity=paternity~we're having a baby|unpaid|bereavement=compassionate; Kind of leave; What type of leave is it?|Which kind of leave?; as {} leave|It's {} leave
  manager/manager/approver: full_name; Who approves the request; Who's your manager?|Who should approve it?; My manager is {}|I report to {}|Send it to {} for approval
  employee_id/employee ID/staff number: code E99999; Staff number; What's your employee ID?|Can I have your staff number?; Employee {}|My staff number is {}
  pay_period/pay period: period; Period of the payslip; For which period?|Which month's payslip?; (for|from) {}
  +request_leave: Request time off; leave_type start end manager?; (book|request|take) [some] time off|take {leave_type} leave|be off from {start} to {end}|a few days off|put in a leave request|I won't be at work for a bit
  +get_payslip: Get a copy of a payslip; employee_id pay_period; (get|download|see) my (payslip|pay stub)|a copy of my payslip|get my payslip for {pay_period}|Where's my wage slip?|check what I was paid
  +leave_balance: Show the remaining days of leave; -; How many (vacation|holiday) days do I have left?|check my leave balance|see my remaining PTO|Have I got any leave left?|know my allowance
expenses:
  expenses: records; Expenses to claim; What are you claiming for?|Which expenses?; {category} [for {cost}] [on {spent_on}]|{cost} (for|on) {category}|{category} on {spent_on} at {cost}
  expenses.category: choice mileage|meals=lunch=dinner|parking|stationery|software|postage; Expense category; What was it for?
  expenses.cost/cost/amount: money; Amount spent; How much was it?|What did that cost?
  expenses.spent_on/date: past_date; Date of the expense; When was that?|What's the date on the receipt?
  cost_centre/cost centre: code CC-999; Cost centre to charge; Which cost centre?|What's the budget code?; Charge it to {}|against {}
  has_receipts/receipts: boolean; Whether receipts are available; Do you have the receipts?|Did you keep the receipts?; I've got the receipts|Receipts attached; I lost the receipts|No receipts
  +claim_expenses: Submit an expense claim; expenses cost_centre has_receipts?; (claim|submit|file) [my] expenses|claim {expenses}|get reimbursed|an expense claim|The company owes me for a few things
  +talk_to_agent:
it_helpdesk:
  system/system/application: lookup VPN|Outlook|payroll portal|Slack|SAP|Jira|the intranet|Salesforce|Zoom|shared drive; The affected system; Which system is it?|What are you trying to get into?; (for|on) {}|It's {}
  asset_tag/asset tag: code IT999999; Sticker on the device; What's the asset tag?|Can you read the sticker underneath?; Asset tag {}|on device {}
  equipment: list lookup laptop|monitor|keyboard|mouse|headset|dock|webcam|charger|standing desk; Equipment requested; What equipment do you need?|Which items?; I need the {}|namely {}
  +reset_password: Reset a forgotten password; username system; reset my password|I'm locked out|I forgot my {system} password|get back into my account|a password reset|My login isn't accepted
  +report_fault: Report a computer problem; problem asset_tag priority; report (an IT|a computer) problem|My (laptop|computer|PC) is playing up|get tech support|log an incident|an IT ticket
  +request_equipment: Order work equipment; equipment reason deadline?; (request|order) some equipment|get a new {equipment}|Some kit for my desk, please|ask for hardware|I'm missing some gear
recruiting:
  position/position/role: open <faker_job>; The job applied for; Which position?|What role are you applying for?; for the {} (role|position|job)|as {}
  years_experience/years of experience: count 0-25; Years of relevant experience; How many years of experience do you have?|How long have you done this work, in years?; I have {} year~s of experience|with {} year~s behind me
  min_salary/minimum salary: min money (£|$|€)<25-140>(k|,000); Lowest acceptable salary; What's the lowest salary you'd accept?|What's your salary floor?; for at least {}|I need {} or more|Nothing under {}
  work_mode/work mode: choice remote=from home~I don't want to commute|hybrid~a couple of days in the office|on-site=in the office; Where the applicant wants to work; Remote, hybrid or on-site?|Where would you like to work?; I'd prefer {}|working {}
  needs_visa/visa sponsorship: boolean; Whether visa sponsorship is needed; Do you need visa sponsorship?|Will you require a work permit?; I'd need sponsorship|I need a visa; I don't need a visa|I'm a citizen|I already have the right to work
  portfolio/portfolio link: url; Link to a portfolio; Do you have a portfolio link?|Where can we see your work?; My portfolio is at {}|See {}
  +apply_for_job: Apply for an open position; first last position years_experience min_salary? work_mode? needs_visa? portfolio?; apply for a job|apply for the {position} vacancy|send in my application|I saw your job ad|put myself forward for a role
  +withdraw_application: Withdraw a job application; reference reason?; (withdraw|cancel) my application|pull out of the hiring process|I've accepted an offer elsewhere|take my name off the shortlist|withdraw application {reference}
office_facilities:
  room_name/room: lookup Everest|Boardroom|Room 4B|Fishbowl|Maple|The Library|Studio 2|Orion; Meeting room; Which room?|Any particular room?; in {}|We'd like {}
  kit/equipment: list choice projector=beamer|whiteboard|video link=video conferencing|flipchart|coffee|microphones; Things needed in the room; What do you need in the room?|Any equipment?; with {}|We'll need {}
  visitor/visitor's name/visitor: full_name; Name of the guest; Who's visiting?|What's the guest's name?; for {}|The guest is {}
  host/host: full_name; Employee who receives the guest; Who are they meeting?|Who's the host?; hosted by {}|They're seeing {}
  +reserve_room: Reserve a meeting room; date start_time end_time people room_name? kit?; (reserve|book|grab) a meeting room|a conference room|book {room_name} from {start_time} to {end_time}|find somewhere for a meeting|We need a space to meet
  +register_visitor: Register a guest at reception; visitor host when; register a visitor|a guest pass|let reception know {visitor} is coming|sign in a guest|Someone's coming to the office
car_insurance:
  policy_number/policy number: code P@9999999; Number on the policy document; What's your policy number?|Can I have the number on your certificate?; Policy {}|on policy {}|My policy number is {}
  incident_type/incident type: choice collision=crash=accident~someone ran into me|theft=stolen~it's gone from the driveway|vandalism~somebody keyed it|windscreen=glass~a stone hit the window|flood; What happened; What kind of incident was it?|What sort of claim is it?; for {}|It's a {} claim
  scene/location: place; Where it happened; Where did it happen?|What was the location?; It happened (at|near|in) {}|near {}
  injuries: boolean; Whether anyone was hurt; Was anyone hurt?|Were there any injuries?; My passenger was hurt|I got whiplash|Someone was injured; Nobody was hurt|No injuries|We're all fine
  driver/driver's name: full_name; The driver to add; Who do you want to add?|What's the driver's name?; Their name is {}|for {}
  +file_claim: Make a motor claim; policy_number incident_type happened scene injuries; (make|file|start) a claim|report a {incident_type}|claim on my car insurance|Something's happened to my car|an insurance claim
  +add_driver: Add a named driver; policy_number driver dob start?; add a driver|put {driver} on my policy|insure someone else on my car|My son needs to drive my car|a second named driver
home_insurance:
  lost_items/items: records; Items lost or damaged; Which items are you claiming for?|What was lost?; (a|my|our) {item} [worth {value}]|a {value} {item}|the {item}, valued at {value}
  lost_items.item: open laptop|television|bike|necklace|sofa|camera|watch|carpet|guitar|phone|freezer; The item; Which item?
  lost_items.value: money; Replacement value; What's it worth?|How much would it cost to replace?
  cause: choice fire=smoke|burglary=break-in~we were robbed|water damage=leak~a pipe burst|storm~the wind took the roof; Cause of the loss; What caused it?|How did the loss happen?; after a {}|It was a {}|due to {}
  excess/excess/deductible: money; Voluntary excess; What excess would you like?|Which deductible?; with a {} excess|Deductible of {}
  cover/cover amount: money; Sum insured; How much cover do you need?|What sum should be insured?; covering {}|for {} of contents
  +claim_contents: Claim for damaged belongings; cause happened lost_items; claim for my belongings|claim for {lost_items}|a contents claim|Some of my things were ruined|get compensation for damage at home
  +get_quote: Get a home insurance quote; address cover excess start?; get a quote|a home insurance quote|insure my (house|flat)|What would it cost to insure my home?|price up a policy
passport_office:
  application_type/application type: choice new=first~I've never had one|renewal~mine's about to expire|replacement~I lost mine|child; Kind of application; Is it new, a renewal or a replacement?|What type of application?; It's a {} application|as a {} application
  birthplace/place of birth: city; Town of birth; Where were you born?|What's your place of birth?; I was born in {}|My birthplace is {}
  old_surname/previous surname/old name: last_name; Surname before the change; What was your previous surname?|What's the old name?; from {}|I used to be {}|My maiden name is {}
  new_surname/new surname/new name: last_name; Surname after the change; What's your new surname?|What should it be now?; to {}|I'm now {}
  passport_number: code 999999999; Nine-digit passport number; What's the passport number?|Which number is on the photo page?; on passport {}|Passport number {}
  +apply_passport: Apply for a passport; application_type first last dob birthplace express?; (apply for|get) a passport|a passport|start a passport application|sort out my travel document|I haven't got a valid passport
  +change_name: Change the name on a passport; passport_number old_surname new_surname; change the name on my passport|change my surname from {old_surname} to {new_surname}|I got married and my passport is out of date|a name change|update my surname
city_council:
  zone: choice A|B|C|D; Parking zone; Which zone?|What zone do you live in?; (for|in) zone {}|Zone {}
  permit_length/permit length: duration <long_duration>; How long the permit lasts; For how long?|How long should it run?; for {}|lasting {}
  hazard/type of problem: choice pothole~a big hole in the road|streetlight=broken lamp~it's pitch dark at night|graffiti|fly-tipping=dumping|fallen tree; The street problem; What kind of problem?|What are you reporting?; It's a {}|about a {}
  spot/location: place; Where the problem is; Where is it?|Which street?; (on|at|near) {}
  notice_number/notice number: code @@99999999; Number of the penalty notice; What's the notice number?|Which number is on the ticket?; Notice {}|for ticket {}
  +apply_parking_permit: Apply for a resident's parking permit; plate zone permit_length address; (apply for|get) a parking permit|a resident's permit|park on my own street legally|get a zone {zone} permit|register my car for street parking
  +report_street_problem: Report a problem in a public place; hazard spot notes?; report a problem in my street|report a {hazard} (on|near) {spot}|Something needs fixing on our road|tell the council about a hazard|flag some street damage
  +appeal_fine: Appeal a parking fine; notice_number reason; (appeal|challenge|contest) a (fine|parking ticket)|dispute notice {notice_number}|I got a ticket that I don't deserve|get a penalty cancelled|an appeal
tax_office:
  tax_year/tax year: integer 2018-2027; The tax year; For which tax year?|Which year?; for {}|Tax year {}
  filing_status/filing status: choice single~I'm not married|joint=married~my wife and I file together|head of household|widowed; Filing status; What's your filing status?|How are you filing?; filing as {}|My status is {}
  income/income/annual income: money (£|$|€)<18-190>(k|,000|,500); Gross yearly income; What was your income?|How much did you earn?; I (earned|made) {}|on an income of {}
  dependents/dependents: count 0-5; Number of dependents; How many dependents?|How many dependents do you claim?; with {} dependent~s|I support {} kid~s
  self_employed/self-employment: boolean; Whether the user is self-employed; Are you self-employed?|Do you work for yourself?; I'm self-employed|I freelance|I run my own business; I'm an employee|I'm not self-employed|I'm on a payroll
  +estimate_tax: Estimate the tax owed; income filing_status dependents self_employed?; estimate my tax|work out what I owe|a tax estimate|How much tax will I pay?|calculate the tax on {income}
  +request_extension: Ask for more time to file; tax_year last reason; (get|request) a filing extension|More time for my return, please|file my {tax_year} return late|I'm going to miss the tax deadline|an extension
voter_services:
  old_address/old address/previous address: address; The address that the voter left; What was your previous address?|Where did you live before?; from {}|I used to live at {}
  new_address/new address: address; The voter's current address; What's your new address?|Where do you live now?; to {}|I now live at {}
  postal_vote/postal vote: boolean; Whether to vote by post; Would you like to vote by post?|Do you want a mail ballot?; I want a postal vote|Mail me my ballot; I'll vote in person|No postal vote
  nationality: lookup British|Irish|American|Canadian|Indian|Polish|Nigerian|French|Australian|Jamaican; Nationality; What's your nationality?|Which citizenship do you hold?; I'm {}|as a {} citizen
  +register_to_vote: Join the electoral roll; first last dob nationality postal_vote?; register to vote|get on the electoral roll|I want a say in the next election|sign up as a voter|a voter registration
  +change_address: Update a voter's address; name old_address new_address; change my voting address|I've moved house|update my address from {old_address} to {new_address}|tell you I've moved|transfer my registration
school_office:
  pupil/child's name/pupil: full_name; The child's name; What's your child's name?|Which pupil is it?; for {}|My (son|daughter) is {}
  year_group/year group/grade: integer 1-12; School year; Which year are they in?|What grade?; in (year|grade) {}|She's in year {}
  clubs: list lookup chess|football|drama|choir|coding|art|netball|gardening|French|judo; After-school clubs; Which clubs?|What would they like to join?; for {}|He wants to do {}
  photo_consent/photo consent: boolean; Consent to photographs; May we take photos of your child?|Do you consent to photographs?; Photos are fine|You can take pictures; No photos|I don't consent to pictures
  +report_absence: Report that a child is absent; pupil year_group date reason; report an absence|{pupil} won't be in|My child is off school|call my kid in sick|let you know my daughter's staying home
  +join_clubs: Sign a child up for clubs; pupil clubs weekdays? photo_consent; sign my child up for (a club|clubs)|enrol {pupil} in {clubs}|an after-school place|get my son into some activities|register for after-school clubs
university:
  courses/courses/modules: list open (CS|MATH|BIO|HIST|ECON|PHYS)[ ]<101-499>|organic chemistry|linear algebra|creative writing|statistics|ethics; Courses to take; Which courses?|What modules do you want?; (in|for) {}|I want to take {}
  semester/semester/term: choice fall=autumn|spring|summer|winter; The semester; Which semester?|For which term?; for the {} (semester|term)|in {}
  student_id/student ID: code S9999999; Student number; What's your student ID?|Can I have your student number?; Student {}|My student number is {}
  copies/copies/number of copies: count 1-6; Number of copies; How many copies?|How many do you need?; {} of them|in {} set~s
  +enrol_courses: Enrol in courses; student_id courses semester; (enrol|register) for classes|sign up for {courses}|pick my modules|add classes to my timetable|a place on some courses
  +order_transcript: Order an official transcript; student_id copies delivery express?; (order|get) my transcript|an official transcript|have my grades sent out|Proof of my marks, please|request my academic record
library:
  book_title/title/book: open <work_title>; Title of the book; Which book?|What's the title?; The (book|title) is {}|called "{}"|for {}
  author: full_name; The author; Who's the author?|Who wrote it?; by {}|The author is {}
  book_format/format: choice hardback=hardcover|paperback|ebook=e-book~for my Kindle|audiobook=audio~something I can listen to|large print; Format; Which format?|Print, ebook or audio?; (in|as) {}|The {} edition
  branch: lookup Central|Northside|Riverside|Old Town|University|Westgate|Hill Road; Pickup branch; Which branch?|Where will you collect it?; at [the] {} branch|I'll collect from {}
  extension/extension: duration <long_duration>; Extra loan time; For how much longer?|How long do you need?; (for|by) {}
  +place_hold: Reserve a book; book_title branch author? book_format? member; (reserve|borrow|request) a book|put a hold on {book_title}|borrow {book_title} by {author}|a library hold|get on the waiting list for a novel
  +renew_loan: Extend a loan; book_title member extension?; renew a (book|loan)|keep {book_title} longer|I haven't finished my library book|extend my loan|a renewal
  +opening_hours:
legal_intake:
  matter/area of law: choice employment~I was unfairly sacked|family=divorce|property=conveyancing~we're buying a house|immigration~it's about my visa|wills=probate; Area of law; What kind of matter is it?|Which area of law?; about {} law|It's a {} matter
  other_party/other party: open <company>|<full_name>; The opposing party; Who is the other party?|Who's the dispute with?; against {}|The other side is {}
  +book_consultation: Book a first consultation with a lawyer; matter name when other_party? contact?; (see|talk to|consult) a (lawyer|solicitor)|a legal consultation|get some legal advice|I think I need an attorney|get advice on a {matter} case
  +pricing:
  +privacy_policy:
charity:
  donation/donation/gift amount: money; Amount to give; How much would you like to give?|What amount?; of {}|I'll give {}|Put me down for {}
  cause/cause/appeal: choice clean water=wells|education=schools|animals=wildlife|emergency relief=disaster fund~the earthquake victims; Where the gift goes; Which cause?|Which appeal should it support?; (for|towards) {}
  anonymous/anonymity: boolean; Whether to hide the donor's name; Would you like to stay anonymous?|Should we hide your name?; Keep it anonymous|Don't show my name; You can show my name|No need to be anonymous
  skills: list open driving|cooking|first aid|bookkeeping|teaching|carpentry|social media|photography; What the volunteer can do; What skills can you offer?|What are you good at?; I can help with {}|doing {}
  +donate: Make a donation; donation cause frequency anonymous?; (make a donation|donate)|(give|donate) {donation} (to|for) {cause}|support your work|chip in|I'd like to contribute something
  +volunteer: Sign up as a volunteer; name skills weekdays phone?; volunteer|give some of my time|help out on {weekdays}|become a helper|Do you need an extra pair of hands?
