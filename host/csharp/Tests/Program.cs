// No test framework is used, so that building needs no package. It is run from the top of the checkout.

using Craftbox.Tests;

return args switch
{
    ["script", var file] => new Script().Run(file),
    ["bench"] => Bench.Run(),
    _ => Tests.Run(),
};
