import pytest


def test_a_setting_is_kept_and_reset(run, workspace):
    run("settings", "min-edge", "3%")
    run("settings", "commissions", "Betfair Exchange=2%")
    run("settings", "weekly_loss_limit", "£50")
    settings = workspace.settings
    assert (settings.min_edge, settings.commission("betfair")) == (0.03, 0.02)
    assert settings.weekly_loss_limit == 5000
    run("settings", "min_edge", "--reset")
    assert workspace.settings.min_edge == 0.02


def test_one_models_options_are_checked_and_kept(run, workspace):
    run("settings", "model_options.ddr", "seed=2")
    assert (
        "no option 'colour'" in run("settings", "model_options.ddr", "colour=2", fails=True).stderr
    )
    assert workspace.settings.model_options == {"ddr": {"seed": "2"}}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("kelly_fraction", "25"),
        ("model", "oracle"),
        ("timezone", "../etc"),
        ("stake_unit", "0"),
        ("leagues", "Narnia"),
        ("colour", "red"),
    ],
)
def test_a_bad_setting_changes_nothing(run, workspace, name, value):
    before = workspace.settings
    run("settings", name, value, fails=True)
    assert workspace.settings == before


def test_the_api_key_is_never_printed(run):
    printed = run("settings", "odds_api_key", "0123abcd").output + run("settings").output
    assert "0123abcd" not in printed
    assert "(set)" in printed


def test_a_mistake_in_the_file_is_named(run, workspace):
    workspace.folder.mkdir()
    (workspace.folder / "settings.toml").write_text('min_edge = "lots"')
    assert "settings.toml: min_edge" in run("settings", fails=True).stderr


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_prints_a_script(run, shell):
    assert "_SOCCERBET_TUI_COMPLETE" in run("completion", shell).stdout
