"""Parse the YAML in an exercise's files."""

from typing import Any


def parse_yaml(text: str | bytes, description: str) -> Any:
    """Return the value of `text`. If it is invalid, the error names `description`."""
    import yaml

    # Most commands read every exercise, which takes a third of the time with libyaml.
    loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    try:
        return yaml.load(text, loader)
    except yaml.YAMLError as error:
        reason = " ".join(str(error).split())
        raise ValueError(f"{description} is not YAML: {reason}") from None
