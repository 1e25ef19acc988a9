from tools import cache


def test_map_cached_computes_only_new_arguments_until_a_dependency_changes(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(cache, "RESULTS_DIRECTORY", tmp_path)
    dependency, batches = tmp_path / "dependency", []

    def square_numbers(numbers):
        batches.append(numbers)
        return [number**2 for number in numbers]

    dependency.write_text("old")
    assert cache.map_cached(square_numbers, [2, 3, 2], [dependency]) == [4, 9, 4]
    assert cache.map_cached(square_numbers, [4, 3], [dependency]) == [16, 9]
    assert cache.map_cached(square_numbers, [3], [dependency]) == [9]
    dependency.write_text("new")
    assert cache.map_cached(square_numbers, [3], [dependency]) == [9]
    assert batches == [[2, 3], [4], [3]]
