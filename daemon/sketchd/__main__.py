from sketchd.cli import main

main()
