/** An owner's code, a category of equipment, a serial number and a check digit. */
const CONTAINER_NO = /^[A-Z]{3}[UJZ]\d{7}$/;
/** A character's value is its place here: letters go on from 10 and skip the multiples of 11. */
const VALUES = "0123456789A.BCDEFGHIJK.LMNOPQRSTU.VWXYZ";

/** ISO 6346. */
export function isContainerNo(code: string): boolean {
  if (!CONTAINER_NO.test(code)) return false;
  let sum = 0;
  for (let place = 0; place < 10; place++) sum += VALUES.indexOf(code.charAt(place)) * 2 ** place;
  return (sum % 11) % 10 === Number(code.charAt(10));
}
