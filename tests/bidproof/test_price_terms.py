"""What a covering letter or a footnote says of the price, from the files to the ranking."""

import pytest

import bidproof

TABLE = "Description,Qty,Unit price (INR),Amount (INR)\nGPU server,4,300000,1200000\nSwitch,2,50000,100000\n"
TOTAL = "Total,,,1300000\n"


def price_of(folder, **files):
    (folder / "tender.yaml").write_text("name: Test\ncountry: IN\ncurrency: INR\nfx: {USD: 88}\n")
    (home := folder / "bids" / "Alder").mkdir(parents=True)
    for name, text in files.items():
        (home / name).write_text(text, encoding="utf-8")
    return bidproof.evaluate(folder).bids[0].standing.price


@pytest.mark.parametrize(
    ("sentence", "doubt"),
    [
        ("All prices in our schedule are inclusive of 18% GST.", "include tax (letter, line 3)"),
        ("Our prices include VAT.", "include tax"),
        ("Alle Preise sind inklusive 19 % MwSt.", "include tax"),
        ("We offer an unconditional discount of 5% on the quoted price.", "offers a discount"),
        ("We are pleased to grant a rebate of INR 50,000 on the total.", "offers a discount"),
        ("Our bid price includes all applicable taxes.", "include tax"),
        ("We hereby reduce our total price by 4%.", "offers a discount"),
        ("Prices do not include VAT.", ""),
        ("Prices quoted shall be inclusive of all taxes.", ""),
        ("Our price includes tax advice and import paperwork.", ""),
        ("Special discount of 38% is shown against each price.", ""),
        ("An additional discount of 3% on the price is available for orders placed by 31 March.", ""),
        ("Prices are inclusive of all taxes except GST.", ""),
        ("Prices include freight and insurance.", ""),
        ("Our prices already reflect an additional discount of 12%.", ""),
        ("We offer a discount of 2% on the total if it is paid within ten days.", ""),
    ],
)
def test_a_letter_that_changes_what_the_total_means_puts_it_in_doubt(tmp_path, sentence, doubt):
    price = price_of(tmp_path, quote=TABLE + TOTAL, letter=f"Covering letter\n\n{sentence}\n")
    assert price.evaluated == 1_300_000
    assert doubt in price.doubt if doubt else not price.doubt


def test_a_discount_that_the_table_shows_raises_no_doubt(tmp_path):
    quote = TABLE + "Subtotal,,,1300000\nDiscount 5%,,,-65000\nTotal,,,1235000\n"
    price = price_of(tmp_path, quote=quote, letter="We offer an additional discount of 5% on the total.\n")
    assert (price.evaluated, price.doubt) == (1_235_000, "")


def test_a_total_with_tax_inside_is_not_taken_as_one_before_tax(tmp_path):
    price = price_of(tmp_path, quote=TABLE + TOTAL + "All prices are inclusive of 18% GST.,,,\n")
    assert price.evaluated is None
    assert "include tax" in price.missing


def test_quotes_in_two_currencies_say_why_they_have_no_total(tmp_path):
    dollars = "Description,Qty,Unit price (USD),Amount (USD)\nStorage array,2,9000,18000\nTotal,,,18000\n"
    price = price_of(tmp_path, servers=TABLE + TOTAL, storage=dollars)
    assert price.evaluated is None
    assert "in INR and USD" in price.missing
