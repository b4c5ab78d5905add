export const TARIFF = `
enum Size { D20, D40 }
table Tariff key origin, size range [validFrom..validTo] {
  origin: Code, size: Size, validFrom: Date, validTo: Date?, usd: Int, note: Text?
  ensure usd > 0 else "a rate is positive"
}
function Quote(size: Size) -> Int? = Tariff("VNSGN", size, "2030-02-01")?.usd
function Margin() -> Int = 7
case JOB key no { no: Code, quoted: [Int?] = [] }
message Asked for JOB { no: Code }
message AskedAgain for JOB { no: Code }
role SALES { owner "lead"  evaluates Quote  tables Tariff }
process PRICE for JOB on failure hold {
  begin on Asked { set case.quoted = [Quote(D20), Quote(D40)] }
  rule again on AskedAgain { set case.quoted = [Quote(D20), Quote(D40)] }
}`;

export const LOAD = `mutation ($rows: JSON!, $table: String = "Tariff", $expectedVersion: Int,
    $dryRun: Boolean, $allowEmpty: Boolean, $reason: String) {
  loadTable(table: $table, rows: $rows, expectedVersion: $expectedVersion, dryRun: $dryRun,
    allowEmpty: $allowEmpty, reason: $reason) { version rows added changed removed }
}`;

export const rate = (size, usd, more = {}) => ({
  origin: "VNSGN",
  size,
  validFrom: "2030-01-01",
  usd,
  ...more,
});

export const rates = (usd) => [rate("D20", usd), rate("D40", usd)];
