// Scrolls the preview to the selected question, when either it or the previewed document changes.
const TOP_MARGIN = 170; // px, for the masthead, the tabs and an alert
let shownKey = "";

function findPreviewQuestion(number) {
  // The scheme has a heading for each question, and the other documents a numeral.
  const labels = document.querySelectorAll("#output :is(.heading, .item > .prompt > .numeral)");
  return [...labels].find((label) => /^(?:\S+\s)?(\d+)\b/.exec(label.textContent.trim())?.[1] === number);
}

export function scrollToSelectedQuestion() {
  const { question } = document.getElementById("question-heading").dataset;
  const key = `${question} ${document.querySelector("[name=side]:checked")?.value}`;
  const target = findPreviewQuestion(question);
  if (key === shownKey || !target) return;
  shownKey = key;
  // On a phone, the controls scroll with the preview.
  if (getComputedStyle(document.getElementById("controls")).position !== "sticky") return;
  scrollTo(0, question === "1" ? 0 : scrollY + target.getBoundingClientRect().top - TOP_MARGIN);
}
