"""Rows of the Markdown table that the benchmarks print."""


def print_row(*cells: str) -> None:
    print("|", " | ".join([*cells, "", "", ""][:5]), "|", flush=True)


def format_rate(rate: float) -> str:
    return f"{rate / 1e6:.3g} M/s" if rate >= 1e6 else f"{rate:,.0f}/s"


def print_comparison(job: str, rate: float, rival: str, rival_rate: float) -> None:
    ratio = f"{rate / rival_rate:.3g}×"
    print_row(job, format_rate(rate), rival, format_rate(rival_rate), ratio)
