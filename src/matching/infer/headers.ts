/**
 * What a header can say of its column, the more telling first. Each word is a regular expression over a header in
 * lower case without accents. A space in it stands for any separator or none, and it must fill whole words.
 */
const MEANINGS = {
  loadTime: `created,updated,modified,inserted,loaded,imported,ingested,synced,extracted,timestamp,etl,load date,last update,
    last change,erstellt,geandert,aktualisiert,cree,modifie,creado,actualizado,criado,aangemaakt,gewijzigd`,
  origin: "source,source system,origin system,file name,file,batch,dataset,password,quelle,fuente",
  email: "e mails?,email address,mail,e post,courriel,correo,mel,sahkoposti,почта,邮箱,電子郵件,メール.*,이메일",
  fax: "fax,telefax,facsimile",
  mobile:
    "mobile?,cell,cell phone,cellular,handy,portable,movil,celular,cellulare,mobiel,gsm,мобильный,手机.*,携帯.*,휴대폰",
  phone:
    "phones?,phone (no|num|number),tel,tel (no|nr),telep?h?f?oo?n\\w*,fone,tlf,puhelin,rufnummer,телефон,电话.*,電話.*,전화.*",
  birthPlace:
    "birth (place|city|town),(place|city|town) of birth,pob,geburtsort,geboorteplaats,(lieu|lugar|luogo) d[ei] na\\w+",
  birth: `dob,d o b,born,birth,birth (date|day|dt|year),bday,yob,geburt\\w*,geb,geboren,naissance,nacimiento,nascimento,nascita,
    geboorte\\w*,urodzenia,f[oø]dsels\\w*,fodelse\\w*,syntyma\\w*,dogum,рождения,出生.*,生日,生年月日,생년월일`,
  taxId: "tax,vat,tin,ein,nif,cif,cnpj,rfc,nip,tva,btw,mwst,p iva,partita iva,steuer\\w*,ust id\\w*,инн",
  naturalId: `ssn,nino,nin,nhs,soc sec,social security,national (id|insurance),abn,duns,lei,npi,passport,licen[cs]e,iban,
    isbn,issn,doi,ean,upc,gtin,sku,mpn,vin,siren,siret,nie,dni,cpf,curp,bsn,kvk,pesel,personnummer,
    codice fiscale,(company|registration|reg|model|part|serial) (no|num|number),снилс,身份证.*`,
  postcode:
    "zip,zip code\\d?,post code,postal,postal code,pcode,pin code,plz,postleitzahl,^cp$,cep,^cap$,post (nr|nummer),postinumero,pocztowy,posta kodu,индекс,邮编,郵便番号,우편번호",
  login: "user name,login,handle,screen name,benutzername",
  surrogate:
    "\\w{0,12}(uuid|guid),id,ids,pk,key,rec id,row,row (id|no|num|number),idx,index,seq,unnamed,oid,(customer|cust|client|user|record|person|contact|account) (id|no|nr|num|number),kunden (nr|nummer),klantnummer,identifiant,identifier,ref,编号",
  middleName: "middle,middle (name|initial),mname,initials?,segundo nombre,отчество",
  givenName: `(first|given|fore|christian|f) (names?|nm),vorname,prenoms?,voornaam,nombre de pila,primer nombre,primeiro nome,imie,fornamn,fornavn,
    etunimi,jmeno,keresztnev,имя,名,^first$,^given$,^fn$`,
  familyName: `(last|family|sur|l|maiden) (names?|nm),nachname,familienname,nom de famille,achternaam,apellidos?\\d?,sobrenome,apelido,cognome,nazwisko,
    efternamn,ett?ernavn,efternavn,sukunimi,prijmeni,vezeteknev,soyad[iı]?,фамилия,姓,^last$,^family$,^ln$`,
  houseNumber: "(house|street|building|door) (no|nr|num|number),haus (nr|nummer),huisnummer,apt,apartment,suite,flat",
  city: "city,town,suburb,locality,municipality,village,stadt,ort,wohnort,ville,commune,ciudad,localidad,municipio,poblacion,cidade,citta,comune,plaats,woonplaats,stad,miasto,miejscowosc,kaupunki,mesto,sehir,город,城市,市区町村,도시",
  region:
    "state,province,county,region,district,territory,prefecture,neighbou?rhood,bundesland,kanton,provincia,provincie,estado,wojewodztwo,область,регион,省份?,都道府県",
  country: "country,nationality,land,pays,pais,paese,kraj,страна,国家,国",
  address:
    "ad?dress?e?s?,addr,street,street name,road,strasse,straße,str,anschrift,rue,voie,direccion,calle,domicilio,endereco,morada,logradouro,rua,indirizzo,via,straat,ulica,gata,osoite,адрес,улица,地址,住所,주소",
  sex: "sex,gender,geschlecht,sexe,sexo,genero,sesso,geslacht,plec,kon,пол,性别,性別,성별",
  note: "notes?,comments?,remarks?,memo,bemerkung\\w*,notiz\\w*,commentaires?,comentarios?,observac\\w+,opmerking\\w*,备注,備考",
  measure:
    "amount,total,balance,spend,spent,revenue,sales,count,qty,quantity,orders,visits,points,score,salary,income,ltv,umsatz,betrag,montant,importe,saldo,solde,guthaben,bedrag",
  event:
    "sign up,signed up,registered,registration,joined,join,since,last,order,purchased?,visit,valid,expir\\w+,start,end,hired?",
  organisation: `company,company name,organi[sz]ation,org,business,employer,firm,firma,firmenname,vendor,supplier,agency,institution,school,site,store,
    merchant,restaurant,unternehmen,societe,entreprise,raison sociale,empresa,razon social,razao social,azienda,ragione sociale,bedrijf\\w*,
    foretag,компания,организация,公司.*,会社.*,회사.*`,
  thing:
    "title,product,item,description,desc,authors?,album,track,song,book,movie,film,titel,titre,titulo,produkt,produit,producto,beschreibung,descripcion",
  person:
    "full name,(person|customer|client|patient|contact|employee|member|student) name,^contact$,director,manager,owner,nom complet,nombre completo,nome completo,фио,姓名,氏名,성명",
  name: "\\w*name,^(customer|client|kunde|cliente|klant|applicant|party)$,nom,nombres?,nome,naam,namn,navn,nimi,nazwa,ad[iı]?,название,名称,名前,이름",
} as const;

export type Meaning = keyof typeof MEANINGS;

const PATTERNS = Object.entries(MEANINGS).map(([meaning, words]): [Meaning, RegExp] => {
  const choices = words.split(/,(?!\d+\})\s*/).map((word) => word.replaceAll(" ", " ?"));
  return [meaning as Meaning, new RegExp(`(?:^| )(?:${choices.join("|")})(?: |$)`)];
});

/** Words that set one name or address apart from another in the same table. */
const ROLES: readonly (readonly [role: string, pattern: RegExp])[] = [
  ["billing", /\b(bill|invoic|rechnung|factur)/],
  ["shipping", /\b(ship|deliver|liefer|livraison|envio|entrega)/],
  ["mailing", /\bmail(ing)?\b/],
  ["work", /\b(work|office|employer)/],
  ["previous", /\b(prev|former|old)/],
  ["birth", /birth|geburt|geboorte|naissance|nacimiento|nascita/],
  ["spouse", /\b(spouse|partner|wife|husband)/],
  ["father", /\bfather/],
  ["mother", /\bmother/],
  ["guardian", /\b(parent|guardian|emergency|kin)\b/],
  ["staff", /\b(manager|owner|agent|rep|doctor|physician)\b/],
];

/** `billingZIPCode2` as `billing zip code 2`. */
function wordsOf(header: string): string {
  return header
    .replace(/(\p{Ll})(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})|(\p{L})(\d)/gu, "$1$3$5 $2$4$6")
    .normalize("NFKD")
    .replace(/(?<=[a-z])\p{M}+/giu, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim();
}

/** Everything that the header could mean, the more telling first. */
export function meaningsOf(header: string): Meaning[] {
  const words = wordsOf(header);
  return PATTERNS.flatMap(([meaning, pattern]) => (pattern.test(words) ? [meaning] : []));
}

export function roleOf(header: string): string | undefined {
  const words = wordsOf(header);
  return ROLES.find(([, pattern]) => pattern.test(words))?.[0];
}
