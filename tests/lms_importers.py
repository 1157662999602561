"""What Canvas and Moodle do with an upload, after the rules in their source. No live LMS was tried."""

import csv
import io
import re

CANVAS_TOTALS = "(Current|Final) (Score|Points|Grade)|Override (Score|Grade)"


def canvas_grades(data):
    """After lib/gradebook_importer.rb: the points of each assignment's id, and the cells by user id and that id."""
    text = data.decode("utf-8")

    def columns_with(separator):
        counts = {len(row) for row in csv.reader(text.splitlines()[:3], delimiter=separator)}
        return counts.pop() if len(counts) == 1 else 0

    def converted(cell):
        if not re.fullmatch(r"-?[0-9.,]+%?", cell):
            return cell
        *whole, last = re.split("[,.]", cell)
        return f"{''.join(whole)}.{last}" if whole else last

    separator = ";" if columns_with(";") > columns_with(",") else ","
    header, *rows = [list(map(converted, row)) for row in csv.reader(io.StringIO(text), delimiter=separator)]
    names = 2 if header[:2] == ["LastName", "FirstName"] else 1
    assert names == 2 or "Student" in header[0]
    assert len(header) > names + 2 and "ID" in header[names]
    section = names + 1
    if header[section] == "SIS Login ID":
        section += 1
    elif header[section : section + 2] == ["SIS User ID", "SIS Login ID"]:
        section += 2
    assert "Section" in header[section]
    columns = {}
    for column in range(section + 1, len(header)):
        if not re.search(CANVAS_TOTALS, header[column]):
            assignment = re.fullmatch(r".* \((\d+)\)", header[column])
            assert assignment, "this column would become a new assignment"
            columns[assignment[1]] = column
    points, cells = {}, {}
    for row in rows:
        for assignment, column in columns.items():
            if "Points Possible" in row[0]:
                points[assignment] = float(row[column])
            else:
                cells[row[names], assignment] = row[column].strip()
    return points, cells


def canvas_feedback_owner(name, files_of):
    """After infer_comment_context_from_filename. `files_of` gives the file ids of each user's submission."""
    pieces = [piece for piece in name.split("_") if piece != "LATE"]
    user, file = pieces[1:3] if pieces[0] == "anon" else [piece for piece in pieces if piece.isdigit()][:2]
    return user if file in files_of.get(user, ()) and not pieces[-1].startswith("link") else None


ENGLISH = ("Identifier", "Grade", "Last modified (grade)", "Feedback comments", "Participant ", ".")
GERMAN = ("ID", "Bewertung", "Zuletzt geändert (Bewertung)", "Feedback als Kommentar", "Teilnehmer/in", ",")


def moodle_grades(data, maximum, language=ENGLISH):
    """After importgradeslib.php and locallib.php: the grades that it takes, and the comments, by participant id.

    Every grade record is taken to be newer than the export, as it is once the feedback is uploaded.
    """
    identifier, grade, modified, comment, word, decimal_mark = language
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    assert {identifier, grade, modified} <= set(header)
    grades, comments = {}, {}
    for row in rows:
        cells = dict(zip(header, row, strict=True))
        id_ = cells[identifier][len(word) :]
        if cells[modified] != "now":  # strtotime gives any exported date as older, or cannot read it.
            continue
        comments[id_] = cells.get(comment)
        # PHP reads as much of the text as is a number.
        number = re.match(r"[\d.]+", cells[grade].replace(decimal_mark, "."))
        if number and float(number[0]) <= maximum:
            grades[id_] = float(number[0])
    return grades, comments


def moodle_feedback_owners(path, people_of, fewest_pieces=4):
    """After importziplib.php. `people_of` maps participant ids, or for teams in newer versions group ids."""
    for part in path.split("/"):
        pieces = part.split("_", 4)
        if len(pieces) >= fewest_pieces and pieces[1] in people_of and pieces[2:4] == ["assignsubmission", "file"]:
            return people_of[pieces[1]]
    return []
