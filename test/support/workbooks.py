"""Writes small .xlsx files."""

from datetime import date
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

from water_wall_ros.base.files.workbook import column_name

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_LINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_LINKS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
)


def write_workbook(path, sheets, merged=(), hidden=()):
    """A sheet is a list of rows, or cells by name. A cell may be a number with its format: (0.05, "0%")."""
    formats = ["General"]

    def cell(name, value):
        if isinstance(value, date):
            value = ((value - date(1899, 12, 30)).days, "dd/mm/yyyy")
        if isinstance(value, str):
            text = (
                f't="e"><v>{value}</v>'
                if value[0] == "#"
                else f't="inlineStr"><is><t>{escape(value)}</t></is>'
            )
            return f'<c r="{name}" {text}</c>'
        number, code = value if isinstance(value, tuple) else (value, "General")
        formats.append(code)
        return f'<c r="{name}" s="{len(formats) - 1}"><v>{number}</v></c>'

    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        entries = links = ""
        for index, (name, rows) in enumerate(sheets.items()):
            if not isinstance(rows, dict):
                rows = {f"{column_name(x)}{y}": v for y, row in enumerate(rows, 1) for x, v in enumerate(row)}
            data = "".join(f"<row>{cell(at, value)}</row>" for at, value in rows.items() if value != "")
            merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged if not index)
            body = f"<sheetData>{data}</sheetData><mergeCells>{merges}</mergeCells>"
            archive.writestr(
                f"xl/worksheets/{index}.xml",
                f"<worksheet {_MAIN}>{body}</worksheet>",
            )
            state = "hidden" if name in hidden else "visible"
            entries += f'<sheet name="{name}" sheetId="{index + 1}" state="{state}" r:id="s{index}"/>'
            links += f'<Relationship Id="s{index}" Type="{_LINK}/worksheet" Target="worksheets/{index}.xml"/>'
        codes = "".join(
            f'<numFmt numFmtId="{200 + i}" formatCode={quoteattr(c)}/>' for i, c in enumerate(formats)
        )
        styles = "".join(f'<xf numFmtId="{200 + i}"/>' for i in range(len(formats)))
        styles = f"<numFmts>{codes}</numFmts><cellXfs>{styles}</cellXfs>"
        book = f'<Relationship Id="b" Type="{_LINK}/officeDocument" Target="xl/workbook.xml"/>'
        for name, text in {
            "_rels/.rels": _LINKS.format(book),
            "xl/_rels/workbook.xml.rels": _LINKS.format(links),
            "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINK}"><sheets>{entries}</sheets></workbook>',
            "xl/styles.xml": f"<styleSheet {_MAIN}>{styles}</styleSheet>",
        }.items():
            archive.writestr(name, text)
    return path
