// Writes the module as ASCII text that gzip shrinks almost as far as the bytes themselves. Base64 cuts across bytes,
// which hides repeats and costs a third more. pkg-template/src/runtime/unpack.ts is the other half.

// Digits are the characters from '(' to '~'. Each shift, from '#' up, adds a full set to the digit after it.
const FIRST_DIGIT = 40;
const DIGITS = 87;
const FIRST_SHIFT = 35;
// The digits from commonest to rarest in minified JavaScript, with which the text shares gzip's codes.
const DIGITS_BY_USE = 'etrsino,.a()=luhcdf{}:pmgw;?y0vb[]1OkT>|E+A-`2xS_PjR/L4BC3DFNUqMIWH68z*5G7<JV^KQXYZ9~@\\';

/**
 * The commonest bytes become one character, and the others two. The text opens with a table of the 256 byte values,
 * each spelled as its own number; every byte of the module follows, spelled as its place in that table.
 * @param {Uint8Array} bytes
 */
export function pack(bytes) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  const byFrequency = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const table = [];
  for (const [rank, byte] of byFrequency.entries()) {
    table[rank < DIGITS ? DIGITS_BY_USE.charCodeAt(rank) - FIRST_DIGIT : rank] = byte;
  }
  return [...table, ...Array.from(bytes, byte => table.indexOf(byte))].map(spell).join('');
}

/** @param {number} number */
function spell(number) {
  const shifts = Math.floor(number / DIGITS);
  const digit = String.fromCharCode(FIRST_DIGIT + (number % DIGITS));
  return shifts === 0 ? digit : String.fromCharCode(FIRST_SHIFT + shifts - 1) + digit;
}
