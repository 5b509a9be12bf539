from modeldir.cli import main

raise SystemExit(main())
