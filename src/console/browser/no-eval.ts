// Imported before any schema is built. Zod would otherwise try `new Function`, which the page's policy forbids.
import * as z from "zod";

z.config({ jitless: true });
