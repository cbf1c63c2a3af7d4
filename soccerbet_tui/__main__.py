from soccerbet_tui.cli.main import main

main()
