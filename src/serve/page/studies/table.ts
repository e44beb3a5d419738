import { byId, make, setText } from "../../../ui/web/page/dom.js";
import { call } from "../connection.js";
import { changeTest, showItem, showItems } from "../elements.js";
import { PAGE_ROWS, type ColumnLabel, type ResultsTab } from "./protocol.js";
import { keyOf, whole } from "../labels.js";
import { openViewer } from "../viewer.js";

const FIRST_PAGE = { from: 0, sort: "run", descending: false };
const isOtherStudy = changeTest();
let wanted = FIRST_PAGE;

function rowOf({ id, cells }: { id: string; cells: readonly string[] }): HTMLElement {
  const onclick = (): Promise<void> => openViewer("watchRun", { id, run: Number(cells[0]) });
  const watch = make("button", { onclick, ariaLabel: `Watch run ${cells[0]}` }, "Watch");
  return make("tr", { className: cells[2] }, ...[watch, ...cells].map((cell) => make("td", {}, cell)));
}

export const showTable: ResultsTab = async (view, again) => {
  const { id } = view;
  if (isOtherStudy(keyOf(view))) wanted = FIRST_PAGE;
  const { sort, descending } = wanted;
  const { columns, rows, from, total } = await call("table", { id, ...wanted });
  const turn = (changes: Partial<typeof wanted>): void => {
    wanted = { ...wanted, ...changes };
    again();
  };
  const headOf = ({ name, label }: ColumnLabel): HTMLElement => {
    const onclick = (): void => turn({ from: 0, sort: name, descending: wanted.sort === name && !wanted.descending });
    return make("th", { scope: "col" }, make("button", { onclick, title: "Sort by this column" }, label));
  };
  return () => {
    showItem("head", columns, () => make("tr", {}, make("td"), ...columns.map(headOf)));
    for (const [at, head] of byId("head").querySelectorAll("th").entries())
      head.ariaSort = columns[at].name !== sort ? null : descending ? "descending" : "ascending";
    const listed = rows.map((cells) => ({ id, cells }));
    showItems("rows", listed, rowOf);
    setText(byId("place"), `Rows ${whole(from + 1)} to ${whole(from + rows.length)} of ${whole(total)}`);
    const [previous, next] = ["previous", "next"].map((name) => byId<HTMLButtonElement>(name));
    previous.disabled = from === 0;
    previous.onclick = () => turn({ from: Math.max(0, from - PAGE_ROWS) });
    next.disabled = from + rows.length >= total;
    next.onclick = () => turn({ from: from + PAGE_ROWS });
  };
};
