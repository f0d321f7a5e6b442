/** Maps each word to what stands for it; the empty string drops it. */
export type WordList = Readonly<Record<string, string>>;

function dropped(words: string): WordList {
  return Object.fromEntries(words.split(/\s+/).map((word) => [word, ""]));
}

/** Reads entries such as `st=street=str`, whose first word stands for the others. */
function abbreviated(entries: string): WordList {
  const groups = entries.split(/\s+/).map((entry) => entry.split("="));
  return Object.fromEntries(groups.flatMap(([short, ...words]) => words.map((word) => [word, short])));
}

/** What tells a parent from a child of the same name. */
export const GENERATIONS: WordList = {
  jr: "2",
  jnr: "2",
  junior: "2",
  ii: "2",
  sr: "1",
  snr: "1",
  senior: "1",
  iii: "3",
  iv: "4",
};

export const TITLES: WordList = dropped(
  `mr mrs ms miss mx dr prof professor sir dame rev revd hon capt herr frau mme mlle sra srta
  phd esq dds jr jnr sr snr ii iii iv`,
);

export const ORGANISATION_WORDS: WordList = {
  ...dropped(
    `the and inc incorporated corp corporation co company llc llp lp ltd limited plc pty pvt gmbh mbh ag kg kgaa
    sa sas sarl srl spa sl bv nv ab oy oyj aps asa kk ltda ooo pte bhd sdn`,
  ),
  ...abbreviated(
    `intl=international natl=national assn=association=assoc univ=university inst=institute dept=department
    ctr=center=centre mfg=manufacturing svc=service=services=svcs bros=brothers st=saint grp=group
    tech=technology=technologies lab=laboratory=laboratories=labs hosp=hospital`,
  ),
};

export const STREET_WORDS: WordList = {
  ...dropped("apt apartment flat unit suite ste no number the"),
  ...abbreviated(
    `st=street=str=saint=strasse rd=road ave=avenue=av=avenida blvd=boulevard=bd dr=drive ln=lane ct=court pl=place
    sq=square ter=terrace=tce cres=crescent cir=circle cct=circuit cl=close hwy=highway pkwy=parkway pde=parade
    gdns=gardens gr=grove trl=trail mt=mount ft=fort fl=floor bldg=building rm=room
    n=north s=south e=east w=west ne=northeast nw=northwest se=southeast sw=southwest
    1st=first 2nd=second 3rd=third 4th=fourth 5th=fifth 6th=sixth 7th=seventh 8th=eighth 9th=ninth 10th=tenth`,
  ),
};

export const PLACE_WORDS: WordList = abbreviated("st=saint mt=mount ft=fort n=north s=south e=east w=west");

/** Each line's names are forms of one name. A short form may be on several lines. */
export const NICKNAMES =
  `abigail abby abbie gail,abraham abe,albert al bert bertie,alexander alex alec sandy sasha xander
  alexandra alex sandra sandy sasha lexie,alfred alf alfie fred,amanda mandy,andrew andy drew,angela angie
  ann anne anna annie nancy nan hannah,anthony antony tony,archibald archie,arthur art artie,barbara barb babs
  benjamin ben benny benji,bernard bernie,catherine katherine kathryn kathleen cathy kathy kate katie kay kit kitty
  charles charlie chuck chas,charlotte charlie lottie,christina christine chris tina chrissy,christopher chris kit
  cynthia cindy,daniel dan danny,david dave davy davey,deborah debra debbie deb,donald don donnie
  dorothy dot dottie dolly,douglas doug,edmund ed eddie ned ted,edward ed eddie eddy ned ted teddy
  eleanor ellie nora nell,elizabeth elisabeth liz lizzie beth betty betsy bess eliza libby lisa,emily emmy millie
  eugene gene,florence flo florrie,frances fran fanny,francis frank frankie,francisco paco pancho
  frederick fred freddie freddy fritz,geoffrey jeffrey geoff jeff,george georgie,gerald gerry jerry,gregory greg
  harold harry hal,helen nell nellie,henry harry hank hal,herbert herb bert,isabella isabel bella izzy
  jacob jake,jacqueline jackie,james jim jimmy jamie,jennifer jen jenny,jessica jess jessie,john jack johnny jon
  jonathan jon jonny,jose pepe,joseph joe joey,josephine jo josie,joshua josh,judith judy,kenneth ken kenny
  lawrence laurence larry laurie,leonard len lenny leo,louis lewis lou,margaret maggie meg peg peggy marge greta
  martha marty mattie,mary molly polly mae mamie,matthew matt matty,michael mike mick mickey mikey
  mohammed muhammad mohamed mohammad,nathaniel nathan nate nat,nicholas nick nicky,oliver ollie,pamela pam
  patricia pat patty trish tricia,patrick pat paddy,peter pete,philip phillip phil pip,raymond ray,rebecca becky becca
  richard rich rick ricky dick richie,robert rob bob bobby robbie bert robin,ronald ron ronnie,samantha sam sammy
  samuel sam sammy,sarah sara sally sadie,stephen steven steve stevie,susan suzanne sue susie,theodore theo ted teddy
  theresa teresa terry tess,thomas tom tommy,timothy tim timmy,victoria vicky vicki tori,vincent vince,virginia ginny
  walter walt wally,william will bill billy willie willy liam,zachary zach zack`
    .split(/[,\n]/)
    .map((line) => line.trim().split(" "));
