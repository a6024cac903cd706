import pytest

from normsim.errors import InputError
from normsim.settings.companion import user_tables
from normsim.settings.companion.cbt.concepts import Concepts
from normsim.settings.companion.cbt.lexicon import Lexicon

LEXICON = "word,valence,arousal\nsad,0.1,0.3\nnull,0.4,0.2\nlet down,0.2,0.5\ndown,0.3,0.1\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "mine.txt").write_text(text, encoding="utf-8", newline="")
        return tmp_path / "mine.txt"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "code,term\n1,Low mood\n2,Worry\n",
        "Term\nWorry\n\nLow mood\nlow mood\n",
        "```csv\nterm\nWorry\nLow mood\n```\n",
        "\ufeffMy export;\r\n;\r\nID;Preferred Term\r\n1;Low mood\r\n2;Worry\r\n",
        "SNOMED_CID|SNOMED_FSN|USAGE\n1|Low mood (finding)|0.1\n2|Worry (disorder)|0.2\n",
        "id\tactive\tconceptId\tterm\n1\t1\t7\tLow mood\n2\t0\t7\tOld\n3\t1\t8\tWorry\n",
    ],
)
def test_an_export_of_concepts_is_read(saved, text):
    assert Concepts(saved(text), "").descriptions == {"Low mood": "", "Worry": ""}


def rf2(*descriptions):
    """Invented rows in the layout of a release, each an id, a date, whether active, and a term."""
    header = "id effectiveTime active moduleId conceptId languageCode typeId term"
    rows = [[*header.split(), "caseSignificanceId"]]
    for number, date, active, term in descriptions:
        rows.append([number, date, active, 1, number, "en", 3, term, 9])
    return "".join("\t".join(map(str, row)) + "\r\n" for row in rows)


@pytest.mark.parametrize(
    ("written", "term"),
    [
        ('"Empty nest" feeling (finding)', '"Empty nest" feeling'),
        ('"Unclosed worry (finding)', '"Unclosed worry'),
        ('"Worry, ""vague"" (finding)"', 'Worry, "vague"'),
    ],
)
def test_a_quotation_mark_in_rf2_is_part_of_the_term(saved, written, term):
    text = rf2((1, 2020, 1, written), (2, 2020, 1, "Grief (finding)"))
    assert set(Concepts(saved(text), "").descriptions) == {term, "Grief"}


def test_a_release_gives_its_current_clinical_full_names(saved):
    text = rf2(
        (1, 2020, 1, "Feeling low"),
        (2, 2020, 1, "Low mood (finding)"),
        (3, 2020, 1, "Table salt (substance)"),
        (4, 2021, 0, "Vapours (disorder)"),
        (4, 2002, 1, "Vapours (disorder)"),
    )
    assert list(Concepts(saved(text), "").descriptions) == ["Low mood"]
    resaved = "My export\n" + text.replace("\t", ";")
    assert list(Concepts(saved(resaved), "").descriptions) == ["Low mood"]
    synonyms_alone = rf2((1, 2020, 1, "Feeling low"), (2, 2020, 1, "Worry"))
    assert list(Concepts(saved(synonyms_alone), "").descriptions) == ["Feeling low", "Worry"]


def test_a_release_is_known_although_its_first_row_has_no_date(saved):
    text = rf2((1, "", 1, "Low mood (finding)"), (2, 2020, 1, "Feeling low"))
    assert list(Concepts(saved(text), "").descriptions) == ["Low mood"]


def test_rf2_has_no_limit_on_its_size(saved, monkeypatch):
    monkeypatch.setattr(user_tables, "_MAX_BYTES", 10)
    assert list(Concepts(saved(rf2((1, 2020, 1, "Worry (finding)"))), "").descriptions) == ["Worry"]
    with pytest.raises(InputError, match="over the limit"):
        Concepts(saved("term\nWorry\nGrief\n"), "")


def test_concepts_without_a_term_are_skipped_and_counted(saved):
    concepts = Concepts(saved("name,definition,active\nGrief,a loss,\n,lost,1\nOld,,false\n"), "")
    assert (concepts.descriptions, concepts.skipped) == ({"Grief": "a loss"}, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Low mood\nWorry\n", "needs a header row that names term"),
        ("1,Low mood,x,B\n2,Worry,y,C\n", "needs a header row that names term"),
        ("", "needs a header row"),
        ("term\n", "has no active term"),
        ("term,active\nWorry,1\nGrief,maybe\n", "line 3: active: expected 1 or 0"),
        ("code,term\n1,Worry\n2,Low, mood\n", "line 3 has 3 cells"),
        ("term,Term\nWorry,Grief\n", "two columns are named"),
    ],
)
def test_a_malformed_list_of_concepts_is_refused(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        Concepts(saved(text), "")


@pytest.mark.parametrize(
    "text",
    [
        LEXICON,
        LEXICON.replace("\n", "\r").replace("sad", "\uff53ad"),
        LEXICON.upper().replace(",", ";").replace(".", ","),
        LEXICON.replace("word,valence,arousal", "Word,V.Mean.Sum,A.Mean.Sum"),
        LEXICON.replace("word,", "term,").replace(",", "\t"),
        "".join(f"{line}\t0.9\r\n" for line in LEXICON.replace(",", "\t").splitlines()[1:]),
        "arousal,word,valence\n.3,sad,.1\n.2,null,.4\n.5,let down,.2\n.1,down,.3\n",
    ],
)
def test_a_turns_affect_is_the_mean_of_its_known_words_and_phrases(saved, text):
    lexicon = Lexicon(saved(text))
    assert lexicon.rate("SAD, so sad: let down, and 'null'!") == pytest.approx((0.8 / 4, 1.3 / 4))
    assert lexicon.rate("sadly") is None


def test_a_repeated_word_is_averaged_and_chinese_needs_no_spaces(saved):
    lexicon = Lexicon(saved("word,valence,arousal\n难受,-1,2\n难受,0,4\n难,9,9\ncan't,1,1\nx,,1\n"))
    assert lexicon.rate("越说越难受。") == (-0.5, 3) and lexicon.skipped == 1
    assert lexicon.rate("I can\u2019t") == (1, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LEXICON + "glad,high,0.1\n", "line 6: valence: expected a number, got 'high'"),
        (LEXICON + "glad,1,1e999\n", "line 6: arousal: expected a number"),
        (LEXICON + "glad,1,inf\n", "line 6: arousal: expected a number"),
        ("sad\t1\t2\t3\nglad\t1\t2\n", "line 2: expected 4 cells"),
        ("word,valence,dominance\nsad,1,1\n", "names word, valence, arousal"),
        ("word,valence\nsad,1\n", "one number a word.*NRC-VAD-Lexicon.txt"),
        ("term\tarousal\r\nsad\t-0.3\r\n", "one number a word.*NRC-VAD-Lexicon.txt"),
        ("sad\t0.225\nglad\t0.938\n", "one number a word.*NRC-VAD-Lexicon.txt"),
        ("sad,0.1,0.3\n", "needs a header row"),
        ("word,valence,arousal\nsad,,\n", "has no word with"),
    ],
)
def test_a_malformed_lexicon_is_refused(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        Lexicon(saved(text))
