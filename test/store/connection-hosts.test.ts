import { expect } from "chai";
import pg from "pg";
import { readSettings } from "../../src/app/settings.js";
import { hostsOf } from "../../src/store/connection-hosts.js";

/** As the driver reads each of them. */
const targetsOf = (url) =>
  hostsOf(url).map((it) => {
    const { user, password, host, port, database } = new pg.Client(it.url);
    return [user, password, host, port, database].join(" ");
  });

describe("the hosts of a database's address", () => {
  it("are listed with commas, as for libpq", () => {
    expect(
      targetsOf("postgresql://u:p,q@one:5433,two:5432,[::1]:7/db?target_session_attrs=read-write"),
    ).to.eql(["u p,q one 5433 db", "u p,q two 5432 db", "u p,q ::1 7 db"]);
  });

  it("may be parameters, with a port for each or one for all", () => {
    const url = "postgresql://u:p@/db?host=one,/run/two&port=";
    expect(targetsOf(`${url}1,2`)).to.eql(["u p one 1 db", "u p /run/two 2 db"]);
    expect(targetsOf(`${url}3`)).to.eql(["u p one 3 db", "u p /run/two 3 db"]);
  });

  it("leave an address with one host as it is", () => {
    const url = "postgresql://u:a,b@one/db?options=-c%20search_path%3Da,b";
    expect(hostsOf(url)).to.eql([{ name: "one", url }]);
    expect(readSettings({ WAYBILL_REPORT_URL: url }).reportUrl).to.equal(url);
  });

  it("are refused with the reason if the list is not valid", () => {
    expect(() => hostsOf("postgresql://one,,two/db")).to.throw("item 2 is not HOST or HOST:PORT");
    expect(() => hostsOf("postgresql://one:x,two/db")).to.throw("item 1 is not HOST or HOST:PORT");
    expect(() => hostsOf("postgresql:///db?host=a,b,c&port=1,2")).to.throw("3 hosts and 2 ports");
    for (const url of ["postgresql://u@one,two/db", "postgresql:///db?host=one,two"]) {
      expect(() => readSettings({ WAYBILL_REPORT_URL: url })).to.throw("with one host");
    }
  });
});
