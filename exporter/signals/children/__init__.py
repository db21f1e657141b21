"""Children of custom resources that go missing, are made again and again, or only grow in number."""
