// Aligns cells from a spreadsheet with a table of boxes, using the cells that the table already prints.

const TOTAL_LABEL = /^(?:totals?|sums?|[Σ∑])\s*[:=]?$/i;
const MISSING_VALUE = /^(?:#.*|n\/?a|nan)$/i;

// Returns NaN unless `text` is one number.
function parseNumber(text = "") {
  const normalized = text.replace(/\s/g, "").replace("−", "-");
  const hasGrouping = /,.*[,.]/.test(normalized);
  return normalized ? Number(hasGrouping ? normalized.replaceAll(",", "") : normalized.replace(",", ".")) : NaN;
}

// Half a unit of the last decimal; whole numbers are taken as exact.
function getTolerance(text = "") {
  const decimalCount = /[.,](\d+)\s*$/.exec(text)?.[1].length;
  return (decimalCount ? 0.5 * 10 ** -decimalCount : 0) + 1e-9;
}

const isNumber = (text) => !Number.isNaN(parseNumber(text));
const isBlank = (line) => line.every((text) => !text);
const isSameNumber = (a, b) => Math.abs(parseNumber(a) - parseNumber(b)) <= Math.max(getTolerance(a), getTolerance(b));
const isHeading = (line) => !line.some(isNumber) && line.some((text) => /\p{L}/u.test(text) && !MISSING_VALUE.test(text));

function isSumOf(total, terms) {
  const filled = terms.filter(Boolean);
  const sum = filled.reduce((partial, term) => partial + parseNumber(term), 0);
  const tolerance = [total, ...filled].reduce((partial, text) => partial + getTolerance(text), 0);
  return Math.abs(parseNumber(total) - sum) <= tolerance;
}

// `rows` is indexed by row number − 1, and has holes where a long table omits rows.
function readTable(box) {
  const rows = [];
  for (const row of box.closest("tbody").rows) {
    const rowNumber = parseInt(row.cells[0].textContent.replace(/\D/g, ""));
    if (rowNumber) rows[rowNumber - 1] = row;
  }
  return {
    rows,
    focusedRow: rows.indexOf(box.closest("tr")),
    focusedColumn: box.closest("td").cellIndex,
    firstBoxColumn: box.closest("tr").querySelector("td:has(input)").cellIndex,
    columnCount: box.closest("tr").cells.length,
    getPrinted: (column) => (rows[0].cells[column]?.querySelector("input") ? "" : rows[0].cells[column]?.textContent.trim()),
  };
}

// Finds the leading pasted columns that copy the row numbers or the data: their count, and their first row.
function matchDataColumns(lines, table) {
  const rowNumbers = table.rows.map((_, index) => String(index + 1));
  const dataColumns = [...JSON.parse(document.getElementById("data-columns")?.dataset.cells ?? "[]"), rowNumbers];
  let best = { count: 0 };
  for (const startRow of new Set([table.focusedRow, ...Object.keys(table.rows).map(Number)])) {
    const isCopy = (pasted, column) =>
      lines.every((line, index) => {
        const row = startRow + index;
        if (row >= table.rows.length) return index === lines.length - 1 && index > 1; // a line of totals
        return !table.rows[row] || isSameNumber(line[pasted], column[row]);
      });
    const matched = [];
    for (;;) {
      const column = dataColumns.find((candidate) => !matched.includes(candidate) && isCopy(matched.length, candidate));
      if (column === undefined) break;
      matched.push(column);
    }
    if (matched.length > best.count) best = { count: matched.length, startRow, firstColumn: matched[0] };
  }
  if (best.count !== 1) return best;
  // One column may equal a data column by chance: ranks of sorted data, or deviations from a mean of 0.
  const values = lines.map((line) => line[0]);
  const printed = table.getPrinted(table.focusedColumn);
  const isTooWide = table.focusedColumn + lines[0].length > table.columnCount;
  const isResult = printed && best.startRow === 0 ? isSameNumber(values[0], printed) : best.firstColumn === rowNumbers || isSumOf("0", values);
  return lines[0].length > 1 && (isTooWide || (lines.length > 1 && !isResult)) ? best : { count: 0 };
}

// Returns the row of the first of `values`, which are the cells of table column `column`, and whether the last is a total.
function alignRows(values, column, { rows, focusedRow, endsWithBlank, getPrinted }) {
  const printed = getPrinted(column);
  const [last, terms] = [values.at(-1), values.slice(0, -1)];
  const startsWithPrinted = isSameNumber(values[0], printed);
  const repeatsPrinted = Boolean(rows[1]?.cells[column].querySelector("[data-repeats-printed]"));
  // As many values as rows may still be rows 2 to n and their total, with or without row 1 in it.
  const firstCell = printed || (focusedRow === 1 && rows[0].cells[column].querySelector("input").value);
  if (firstCell && values[0] && terms.filter(Boolean).length === rows.length - 1 && (repeatsPrinted || !startsWithPrinted)) {
    const isTotal = isSumOf(last, [firstCell, ...terms]) || (!startsWithPrinted && isSumOf(last, terms));
    if (isTotal) return { startRow: 1, hasTotal: true };
  }
  if (values.length >= rows.length) return { startRow: 0, hasTotal: values.length > rows.length && isSumOf(last, terms) };
  if (focusedRow !== 1 || !startsWithPrinted) return { startRow: focusedRow };
  const fillsAllBoxes = values.length === rows.length - 1 && !endsWithBlank;
  return { startRow: repeatsPrinted && (fillsAllBoxes || !isSameNumber(values[1], printed)) ? 1 : 0 };
}

// Returns the [box, value] assignments for pasting `pastedLines` into `box`, and what is skipped, in words.
export function planTablePaste(box, pastedLines) {
  const table = { ...readTable(box), endsWithBlank: isBlank(pastedLines.at(-1)) };
  const skipped = new Set();
  let lines = [...pastedLines];
  const headingCount = lines.findIndex((line) => !isHeading(line));
  if (headingCount > 0) {
    lines = lines.slice(headingCount);
    skipped.add("the heading");
  }
  const totalIndex = lines.findIndex((line) => line.some((text) => TOTAL_LABEL.test(text)));
  if (totalIndex > 0) {
    lines = lines.slice(0, totalIndex);
    skipped.add("the total");
  }
  while (lines.length > 1 && isBlank(lines.at(-1))) lines.pop();

  const data = matchDataColumns(lines, table);
  if (data.count) {
    lines = lines.map((line) => line.slice(data.count));
    skipped.add("the data columns");
  }
  const isFullWidth = lines[0].length >= table.columnCount - table.firstBoxColumn;
  const startColumn = isFullWidth ? table.firstBoxColumn : table.focusedColumn;
  const values = lines.map((line) => line[0] ?? "");
  const { startRow, hasTotal } = data.count
    ? { startRow: data.startRow, hasTotal: data.startRow + lines.length > table.rows.length }
    : alignRows(values, startColumn, table);
  if (hasTotal) {
    lines.pop();
    skipped.add("the total");
  }

  const assignments = [];
  lines.forEach((line, rowOffset) =>
    line.forEach((value, columnOffset) => {
      const cell = table.rows[startRow + rowOffset]?.cells[startColumn + columnOffset];
      const target = cell?.querySelector("input");
      if (target) assignments.push([target, value]);
      else if (value) skipped.add(cell ? "row 1 (it is printed)" : "what has no box in this table");
    }),
  );
  return { assignments, skipped: [...skipped] };
}
