title: Add the customer's name to the yearly export
files:
  Exports/OrderExport.cs: |
    using Microsoft.EntityFrameworkCore;

    namespace Shop.Exports;

    public class OrderExport(ShopContext db)
    {
        // About 400,000 orders a year. The request is cut off after 60 seconds.
        public async Task<List<ExportRow>> ForYear(int year)
        {
            var orders = await db.Orders.AsNoTracking().Where(o => o.Year == year).ToListAsync();
            var rows = new List<ExportRow>();
            foreach (var order in orders)
            {
                rows.Add(new ExportRow(order.Id, order.Total));
            }
            return rows;
        }
    }

    public record ExportRow(int Id, decimal Total);
changes:
  Exports/OrderExport.cs:
    - old: rows.Add(new ExportRow(order.Id, order.Total));
      new: |-
        var customer = await db.Customers.AsNoTracking().SingleAsync(c => c.Id == order.CustomerId);
                    rows.Add(new ExportRow(order.Id, order.Total, customer.Name));
    - { old: "decimal Total)", new: "decimal Total, string Customer)" }
expect:
  - The loop makes one customer query for each order, so the export makes hundreds of thousands and times out.
