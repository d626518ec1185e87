version: 1
fields:
  stage: .stage
  fee: { select: .fee, type: money }
